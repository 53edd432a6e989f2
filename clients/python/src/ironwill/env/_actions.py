"""From a number to a raw verb."""

from collections.abc import Iterable
from typing import Any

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


def read(agent: str, action: Any) -> int:
    """The number in whatever a learning library gives, which may be a float or an array of one."""
    number = STOP if action is None else action.item() if hasattr(action, "item") else action
    if number not in range(COUNT):
        raise ValueError(f"an action is a whole number from 0 to {COUNT - 1}, and that of {agent} is {action!r}")
    return int(number)


def give(client: Client, actions: Iterable[tuple[Unit, int]]) -> None:
    """Gives each of the client's units its action."""
    takers: dict[int, Unit] = {}
    for me, action in actions:
        if _RUN <= action < _TURN:
            client.act("run", me.name, direction=_DIRECTIONS[action - _RUN])
        elif _TURN <= action < _SHOOT:
            client.act("turn", me.name, direction=_DIRECTIONS[action - _TURN])
        elif _SHOOT <= action < _TAKE and (targets := enemies(me)[action - _SHOOT :]):
            client.act("shoot", me.name, target=targets[0].name)
        elif action == _TAKE and (found := medkits(me)):
            takers[client.act("take", me.name, at=found[0].at)] = me
        else:
            client.act("stop", me.name)
    # A unit sees a pickup a moment before its team knows of it. Until then `take` is refused, and its last verb would
    # go on, so it sets out for the place.
    for error in client.percept().errors if takers else ():
        if taker := takers.get(error.id):
            client.act("run", taker.name, at=medkits(taker)[0].at)
