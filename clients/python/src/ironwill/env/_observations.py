"""From what one unit senses to a vector of fixed size."""

from math import dist, floor

import numpy as np
from numpy.typing import NDArray

from .._messages import Level, Point, Thing, Unit, is_friend

Observation = NDArray[np.float32]

ENEMIES = 3
_FRIENDS = 2
_TERRAIN_RADIUS = 2
_TERRAIN = {".": 0.0, "=": 0.5, "~": 0.75, "#": 1.0}
_FULL_ROUNDS = 20
SIZE = 10 + 4 * (ENEMIES + _FRIENDS + 1) + (2 * _TERRAIN_RADIUS + 1) ** 2


def enemies(me: Unit) -> list[Thing]:
    return _nearest(me, [thing for thing in me.sees if thing.what == "unit" and thing.enemy])[:ENEMIES]


def medkits(me: Unit) -> list[Thing]:
    return _nearest(me, [thing for thing in me.sees if (thing.what, thing.kind) == ("pickup", "health")])[:1]


def cell(at: Point) -> tuple[int, int]:
    """As the game has it: `round` would take half of all halves down."""
    return floor(at[0] + 0.5), floor(at[1] + 0.5)


def observe(me: Unit | None, team: str, level: Level) -> Observation:
    """All zeros for a unit that has died or left its team."""
    if me is None:
        return np.zeros(SIZE, np.float32)
    width, height, sight = len(level.map[0]), len(level.map), max(me.sight, 1)

    def offset(at: Point) -> list[float]:
        return [(at[0] - me.at[0]) / sight, (at[1] - me.at[1]) / sight]

    values = [me.at[0] / width, me.at[1] / height, *me.facing, me.health]
    values += [(me.rounds or 0) / _FULL_ROUNDS, me.range / sight]
    values += [1, *offset(me.heard)] if me.heard else [0, 0, 0]
    friends = _nearest(me, [thing for thing in me.sees if is_friend(thing, team)])[:_FRIENDS]
    for things, slots in (enemies(me), ENEMIES), (friends, _FRIENDS), (medkits(me), 1):
        for thing in things:
            values += [1, *offset(thing.at), thing.health or 0]
        values += [0] * 4 * (slots - len(things))
    (column, row), around = cell(me.at), range(-_TERRAIN_RADIUS, _TERRAIN_RADIUS + 1)
    for x, y in ((column + dx, row + dy) for dy in around for dx in around):
        values.append(_TERRAIN.get(level.map[y][x], 1) if 0 <= x < width and 0 <= y < height else 1)
    return np.array(values, np.float32).clip(-1, 1)


def _nearest(me: Unit, things: list[Thing]) -> list[Thing]:
    return sorted(things, key=lambda thing: dist(thing.at, me.at))
