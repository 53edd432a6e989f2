"""What a step was worth to each unit. A victim's events name who hit it, so this reads every team's percept."""

from collections import defaultdict
from collections.abc import Mapping

from .._messages import Percept

_KILL = 1.0
_OUTCOME = {"won": 2.0, "lost": -2.0}


def rewards(before: Mapping[str, Percept], after: Mapping[str, Percept]) -> defaultdict[str, float]:
    """Both are by team, and the result is by unit."""
    earned: defaultdict[str, float] = defaultdict(float)
    for team, percept in after.items():
        own = before[team].units
        for name, unit in own.items():
            change = (percept.units[name].health if name in percept.units else 0) - unit.health
            earned[name] += change + _OUTCOME.get(percept.outcome, 0)
            events = [event for event in percept.events if event.unit == name]
            # A hit does not say how much it took, so those of one step share the loss equally.
            hitters = [event.by for event in events if event.event == "hit"]
            for hitter in hitters:
                if hitter is not None and hitter not in own:
                    earned[hitter] += max(-change, 0) / len(hitters)
            for death in (event for event in events if event.event == "died"):
                earned[name] -= _KILL
                if death.by is not None and death.by not in own:
                    earned[death.by] += _KILL
    return earned
