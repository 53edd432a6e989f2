"""What a step was worth to each unit. A victim's events name who hit it, so this reads every team's percept."""

from collections import defaultdict
from collections.abc import Mapping

from .._messages import Percept

_KILL = 1.0
_OUTCOME = {"won": 2.0, "lost": -2.0}


def rewards(before: Mapping[str, Percept], after: Mapping[str, Percept]) -> defaultdict[str, float]:
    """Both are by team, and the result is by unit."""
    earned: defaultdict[str, float] = defaultdict(float)
    health_before, health = _health(before), _health(after)
    teams = {name: team for percepts in (after, before) for team in percepts for name in percepts[team].units}
    hitters: defaultdict[str, list[str | None]] = defaultdict(list)
    killers: dict[str, str | None] = {}
    for team, percept in after.items():
        for name in before[team].units:
            earned[name] += health.get(name, 0) - health_before[name] + _OUTCOME.get(percept.outcome, 0)
            if name not in percept.units:
                earned[name] -= _KILL
        for event in percept.events:
            teams.setdefault(event.unit, team)
            if event.event == "hit":
                hitters[event.unit].append(event.by)
            elif event.event == "died" and event.unit not in health:
                killers[event.unit] = event.by

    def pay(name: str | None, victim: str, amount: float) -> None:
        if name is not None and teams.get(name) != teams[victim]:
            earned[name] += amount

    for victim, names in hitters.items():
        # A unit that came during the step is taken to have come in full health.
        loss = max(health_before.get(victim, 1) - health.get(victim, 0), 0)
        # A hit does not say how much it took, so those of one step share the loss equally.
        for hitter in names:
            pay(hitter, victim, loss / len(names))
    for victim, killer in killers.items():
        pay(killer, victim, _KILL)
    return earned


def _health(percepts: Mapping[str, Percept]) -> dict[str, float]:
    """Of every living unit, whatever team it is on by now."""
    return {name: unit.health for percept in percepts.values() for name, unit in percept.units.items()}
