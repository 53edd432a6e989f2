"""From a number to a raw verb."""

import numpy as np
from numpy.typing import NDArray

from .._client import Client
from .._messages import Unit
from ._observations import ENEMIES, enemies, medkits

# Clockwise from north; y grows downwards.
_DIRECTIONS = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
STOP = 0
_RUN = 1
_TURN = _RUN + len(_DIRECTIONS)
_SHOOT = _TURN + len(_DIRECTIONS)
_TAKE = _SHOOT + ENEMIES
COUNT = _TAKE + 1


def mask(me: Unit | None) -> NDArray[np.int8]:
    """1 for each action that has something to aim at."""
    allowed = np.zeros(COUNT, np.int8)
    allowed[STOP] = 1
    if me is not None:
        allowed[: _SHOOT + len(enemies(me))] = 1
        allowed[_TAKE] = len(medkits(me))
    return allowed


def give(client: Client, me: Unit, action: int) -> None:
    if _RUN <= action < _TURN:
        client.act("run", me.name, direction=_DIRECTIONS[action - _RUN])
    elif _TURN <= action < _SHOOT:
        client.act("turn", me.name, direction=_DIRECTIONS[action - _TURN])
    elif _SHOOT <= action < _TAKE and (targets := enemies(me)[action - _SHOOT :]):
        client.act("shoot", me.name, target=targets[0].name)
    elif action == _TAKE and (found := medkits(me)):
        client.act("take", me.name, at=found[0].at)
    else:
        client.act("stop", me.name)
