"""One method for each message of the protocol."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

from ._conversation import Conversation
from ._exceptions import Refused
from ._messages import Claim, Level, Percept, Point, read_claim, read_point

Units = str | Iterable[str] | None
Verb = Literal["stop", "turn", "walk", "run", "shoot", "gather", "unload", "take", "think"]
Order = Literal[
    "move", "attack_move", "attack", "fire_at", "harvest", "take_cover", "flank", "build", "patrol", "hold", "release"
]


def _names(units: Units) -> list[str] | None:
    return None if units is None else [units] if isinstance(units, str) else list(units)


class Client:
    """A connection to a game, for one thread at a time.

    `address` is `HOST:PORT`, or a port of 127.0.0.1. `token` is the variable `IRONWILL_TOKEN` unless given. `every`
    is the ticks between two percepts in real time. `timeout` is how many seconds any answer may take.

    `units` is always a name, several, or None for all of the client's. A command does not wait: it returns its id,
    and if it is turned down, an `Error` with that id comes in a later percept. Other methods raise `Refused`.
    """

    def __init__(
        self,
        address: str | int = "127.0.0.1:7878",
        *,
        name: str = "python",
        token: str | None = None,
        every: int = 1,
        timeout: float | None = 60.0,
    ) -> None:
        token = token or os.environ.get("IRONWILL_TOKEN")
        self._talk = Conversation(str(address), name, token, every, timeout)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Leaves, and so hands the units back to their own minds."""
        self._talk.link.close()

    @property
    def level(self) -> Level:
        return self._talk.level

    @property
    def lockstep(self) -> bool:
        return self._talk.lockstep

    @property
    def ticks_per_second(self) -> int:
        return self._talk.ticks_per_second

    @property
    def claimed(self) -> Claim | None:
        return self._talk.claim

    def claim(
        self,
        team: str,
        units: Units = None,
        *,
        squad: str | None = None,
        count: int | None = None,
        kind: str | None = None,
    ) -> Claim:
        """Adds units to the claim. With nothing but `team`, it takes the whole team."""
        reply = self._talk.ask("claim", team=team, units=_names(units), squad=squad, count=count, kind=kind)
        self._talk.claim = read_claim(reply)
        return self._talk.claim

    def unclaim(self, units: Units = None) -> None:
        """Hands units back to their own minds."""
        self._talk.drop_from_claim(self._talk.ask("unclaim", units=_names(units))["units"])
        held = self._talk.claim
        self._talk.claim = replace(held, whole=False) if held and units is not None and self._has_claim() else None

    def _has_claim(self) -> bool:
        """Only the server knows whether units are left that have come or died since the claim was made."""
        try:
            self._talk.ask("unclaim", units=[])
        except Refused as refusal:
            if refusal.code != "no_units":
                raise
            return False
        return True

    def percept(self, *, timeout: float | None = None) -> Percept:
        """In real time, the newest percept, once there is one that has not been returned yet.

        It keeps the claim alive, and without a `timeout` waits through a pause for as long as the server answers.
        In lockstep it ends the step or reset that was begun, or else looks without playing.
        """
        return self._talk.percept(timeout)

    def step(self, ticks: int = 1) -> Percept:
        """In lockstep, plays `ticks` once every client that holds units has asked."""
        self.begin_step(ticks)
        return self.percept()

    def reset(self, seed: int | None = None) -> Percept:
        """In lockstep, starts the level again once every client that holds units has asked, with the same seed."""
        self.begin_reset(seed)
        return self.percept()

    def begin_step(self, ticks: int = 1) -> None:
        """Asks without waiting, so that one thread can drive several clients. `percept` ends it."""
        self._talk.begin_turn("step", ticks=ticks)

    def begin_reset(self, seed: int | None = None) -> None:
        """Asks without waiting, as `begin_step` does."""
        self._talk.begin_turn("reset", seed=seed)

    def ping(self) -> int:
        """Keeps the claim alive during a long thought in real time, and returns the game's tick."""
        return int(self._talk.ask("ping")["tick"])

    def path(self, unit: str, to: Point) -> list[Point] | None:
        """The corners of the way that the unit would take, or None if there is none."""
        corners = self._talk.ask("path", unit=unit, to=to)["path"]
        return None if corners is None else [read_point(corner) for corner in corners]

    def rate(self, every: int) -> int:
        """Sets the ticks between two percepts in real time. With 0 there are none."""
        self._talk.every = every
        return self._talk.tell("rate", every=every)

    def act(
        self,
        verb: Verb,
        units: Units = None,
        *,
        at: Point | None = None,
        direction: Point | None = None,
        target: str | None = None,
    ) -> int:
        """Gives a raw verb, which rests the units' own minds until `think`."""
        return self._talk.tell("act", verb=verb, units=_names(units), at=at, direction=direction, target=target)

    def order(
        self,
        order: Order,
        units: Units = None,
        *,
        at: Point | None = None,
        target: str | None = None,
        route: Iterable[Point] | None = None,
        force: bool = False,
        queue: bool = False,
    ) -> int:
        """Gives an order, as a player does."""
        points = None if route is None else list(route)
        return self._talk.tell(
            "order", order=order, units=_names(units), at=at, target=target, route=points, force=force, queue=queue
        )

    def goal(self, goal: str, units: Units = None, *, on: bool) -> int:
        """Switches a goal on or off."""
        return self._talk.tell("goal", goal=goal, units=_names(units), on=on)

    def suggest(
        self, goal: str | None, units: Units = None, *, boost: float | None = None, at: Point | None = None
    ) -> int:
        """Adds to a goal's score, as a squad does. None takes that back."""
        return self._talk.tell("suggest", goal=goal, units=_names(units), boost=boost, at=at)

    def publish(
        self, units: Units = None, *, ranking: Mapping[str, float] | None = None, plan: str | Iterable[str] = ()
    ) -> int:
        """Sets the scores by goal and the plan that the game shows. With neither, the units' own show again."""
        scores = [{"goal": goal, "score": score} for goal, score in (ranking or {}).items()]
        return self._talk.tell("publish", units=_names(units), ranking=scores, plan=_names(plan))

    def train(self, kind: str) -> int:
        """For a whole team: pays for a unit, at the building with the shortest queue."""
        return self._talk.tell("train", kind=kind)

    def place(self, building: str, at: Point) -> int:
        """For a whole team: marks out a site for builders."""
        return self._talk.tell("place", building=building, at=at)

    def task(self, kind: str, at: Point) -> int:
        """For a whole team: posts a task, such as "raid", for its squads to bid for."""
        return self._talk.tell("task", kind=kind, at=at)

    def call_off(self, kind: str) -> int:
        """For a whole team: ends its oldest open task of that kind."""
        return self._talk.tell("call_off", kind=kind)

    def upgrade(self, name: str) -> int:
        """For a whole team: pays for an upgrade, such as "first_aid"."""
        return self._talk.tell("upgrade", name=name)

    def want(self, resource: str, amount: int) -> int:
        """For a whole team: sets how much its harvesters aim to have in stock."""
        return self._talk.tell("want", resource=resource, amount=amount)

    def caution(self, caution: float) -> int:
        """For a whole team: sets its caution, from 0 to 1."""
        return self._talk.tell("caution", caution=caution)
