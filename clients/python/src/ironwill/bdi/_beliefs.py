"""What a unit holds to be true, and how a percept revises that."""

from dataclasses import dataclass, field
from math import dist

from .._messages import Point, Thing, Unit, is_friend

# An enemy that slips out of view for a moment is still there.
_MEMORY_TICKS = 30
# A unit that runs has its back to the enemy, so it must remember why it runs.
_FEAR_TICKS = 240
# Roughly hit points times damage a second, by the standard rules. Other kinds count as workers.
_STRENGTH = {"attacker": 1.0, "marksman": 0.8, "patroller": 0.45}
_BAD_ODDS = 2.1
_UNDER_FIRE_TICKS = 90
HOME_CELLS = 4


def _strength(unit: Unit | Thing) -> float:
    return _STRENGTH.get(unit.kind, 0.15) * (unit.health or 0)


@dataclass
class Beliefs:
    team: str
    home: Point
    # These two are shared by the bot's units. A place maps to the tick at which one last saw it, or set out for it.
    medkits: set[Point]
    visited: dict[Point, int]
    # Nearest first.
    enemies: list[Thing] = field(default_factory=list)
    enemies_until: int = 0
    afraid_until: int = 0
    hit_by: str | None = None
    under_fire_until: int = 0
    must_flee: bool = False
    # The server goes on reporting a noise after the unit has been there.
    explained: Point | None = None

    def revise(self, me: Unit, tick: int, hit_by: str | None) -> None:
        units = [thing for thing in me.sees if thing.what == "unit"]
        seen = sorted((unit for unit in units if unit.enemy), key=lambda enemy: dist(enemy.at, me.at))
        if seen or tick >= self.enemies_until:
            self.enemies, self.enemies_until = seen, tick + _MEMORY_TICKS
        ours = _strength(me) + sum(_strength(unit) for unit in units if is_friend(unit, self.team))
        if sum(map(_strength, seen)) > _BAD_ODDS * ours:
            self.take_fright(me, tick)
        self.must_flee &= tick < self.afraid_until and dist(me.at, self.home) >= HOME_CELLS
        if hit_by or tick >= self.under_fire_until:
            self.hit_by, self.under_fire_until = hit_by, tick + _UNDER_FIRE_TICKS
        if me.heard and (seen or tick < self.afraid_until or dist(me.heard, me.at) < 2):
            self.explained = me.heard
        self.medkits |= {thing.at for thing in me.sees if (thing.what, thing.kind) == ("pickup", "health")}
        self.visited.update({at: tick for at in self.visited if dist(at, me.at) < me.sight / 2})

    def take_fright(self, me: Unit, tick: int) -> None:
        self.afraid_until = tick + _FEAR_TICKS
        # It starts further out than it stops, or it would turn to and fro at the edge of home.
        self.must_flee |= dist(me.at, self.home) > 2 * HOME_CELLS
