"""The mind of one unit: percepts revise its beliefs, beliefs score its desires, and the best becomes its intention."""

from dataclasses import dataclass
from math import dist

from .._client import Client, Verb
from .._messages import Percept, Point, Unit
from ._beliefs import HOME_CELLS, Beliefs

# What a desire must beat the intention by. Without it, two that are level would take turns.
_COMMITMENT = 0.15
_WEAK_HEALTH = 0.5
# When it chooses where to explore, a cell of the way counts as this many ticks unseen.
_TICKS_A_CELL = 30


@dataclass(frozen=True)
class Step:
    verb: Verb
    at: Point | None = None
    direction: Point | None = None
    target: str | None = None

    def __str__(self) -> str:
        aim = f"{self.at[0]:.0f},{self.at[1]:.0f}" if self.at else self.target or ""
        # The server takes at most 40 letters.
        return f"{self.verb} {aim}".strip()[:40]


class Mind:
    def __init__(self, beliefs: Beliefs) -> None:
        self.beliefs = beliefs
        self.goal = ""
        self.plan: list[Step] = []
        self._given: Step | None = None
        self._command = 0

    def think(self, client: Client, me: Unit, percept: Percept) -> None:
        events = {event.event: event.by for event in percept.events if event.unit == me.name}
        self._follow_up(me, set(events), percept)
        self.beliefs.revise(me, percept.tick, hit_by=events.get("hit"))
        ranking = self._desires(me, percept.tick)
        if ranking.get(self.goal):
            ranking[self.goal] += _COMMITMENT
        goal = max(ranking, key=lambda goal: ranking[goal])
        # A plan about an enemy goes stale as the enemy moves.
        if goal != self.goal or not self.plan or goal in ("fight", "guard"):
            self.goal, self.plan = goal, self._plan_for(goal, me, percept.tick)
        if (step := self.plan[0]) != self._given:
            self._given = step
            self._command = client.act(step.verb, me.name, at=step.at, direction=step.direction, target=step.target)
        client.publish(me.name, ranking=ranking, plan=map(str, self.plan))

    def _follow_up(self, me: Unit, events: set[str], percept: Percept) -> None:
        """Drops a step that has ended, and the whole plan if the step failed."""
        has_failed = "failed" in events or any(error.id == self._command for error in percept.errors)
        if self._given and (has_failed or events & {"arrived", "done"}):
            if self._given.verb == "take":
                self.beliefs.medkits -= {self._given.at}
            if self.goal == "investigate":
                self.beliefs.explained = self._given.at
            if self._given.verb == "shoot":
                # Whatever hit it cannot be shot back at, as a tower cannot by name.
                if has_failed and not self.beliefs.enemies:
                    self.beliefs.take_fright(me, percept.tick)
                self.beliefs.enemies, self.beliefs.hit_by = [], None
            self.plan, self._given = [] if has_failed else self.plan[1:], None

    def _desires(self, me: Unit, tick: int) -> dict[str, float]:
        beliefs = self.beliefs
        is_bold = me.health > _WEAK_HEALTH and tick >= beliefs.afraid_until
        can_hit = any(dist(enemy.at, me.at) <= me.range for enemy in beliefs.enemies)
        return {
            # To stand guard under a gun with a longer reach is worse than to charge it.
            "fight": 0.6 if can_hit or beliefs.hit_by or (beliefs.enemies and is_bold) else 0,
            "heal": min(1.2, 1.6 * (1 - me.health)) if beliefs.medkits and me.health < 0.75 else 0,
            "retreat": 0.95 if beliefs.must_flee else 0,
            "investigate": 0.38 if is_bold and me.heard not in (None, beliefs.explained) else 0,
            "guard": 0 if is_bold else 0.36,
            "explore": 0.2,
        }

    def _plan_for(self, goal: str, me: Unit, tick: int) -> list[Step]:
        beliefs = self.beliefs
        match goal:
            case "fight" if not beliefs.enemies:
                # A hit says who but not from where. To shoot back turns the unit that way.
                return [Step("shoot", target=beliefs.hit_by)]
            case "fight":
                near = [enemy for enemy in beliefs.enemies if dist(enemy.at, me.at) <= me.range]
                # It finishes what it has started, while that is in range.
                begun = [enemy for enemy in near if self.plan and enemy.name == self.plan[-1].target]
                enemy = (begun or beliefs.enemies)[0]
                return ([] if near else [Step("run", enemy.at)]) + [Step("shoot", target=enemy.name)]
            case "heal":
                return [Step("take", min(beliefs.medkits, key=lambda at: (dist(at, me.at), at)))]
            case "investigate":
                return [Step("run", me.heard)]
            case "retreat" | "guard":
                x, y = beliefs.enemies[0].at if beliefs.enemies else me.heard or me.at
                watch = Step("turn", direction=me.facing if (x, y) == me.at else (x - me.at[0], y - me.at[1]))
                return [watch] if dist(me.at, beliefs.home) < HOME_CELLS else [Step("run", beliefs.home), watch]
        place = min(beliefs.visited, key=lambda at: beliefs.visited[at] + _TICKS_A_CELL * dist(at, me.at))
        beliefs.visited[place] = tick
        return [Step("run", place)]
