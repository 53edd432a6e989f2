"""Matching replies to requests, and keeping what arrives in between for the next percept."""

import time
from collections.abc import Collection
from dataclasses import replace

from ._exceptions import ClaimLost, Disconnected, Refused, Timeout
from ._link import Link, deadline_in
from ._messages import Claim, Error, Event, Json, Level, Percept, read_claim, read_event, read_level, read_percept

_PROTOCOL = 1
_LONGEST_SILENCE_SECONDS = 1.0


class Conversation:
    def __init__(self, address: str, name: str, token: str | None, every: int, timeout: float | None) -> None:
        self.link = Link(address, timeout)
        self.every = every
        self.claim: Claim | None = None
        self.lockstep = False
        self._timeout = timeout
        self._last_id = 0
        self._newest: Json | None = None
        self._events: list[Event] = []
        self._errors: list[Error] = []
        self._unclaimed: list[str] = []
        self._restarted = False
        # The type and id of the step or reset that has not been answered yet.
        self._turn: tuple[str, int] | None = None
        try:
            welcome = self.ask("hello", protocol=_PROTOCOL, name=name, token=token, every=every)
        except BaseException:
            self.link.close()
            raise
        self.lockstep = welcome["lockstep"]
        self.level: Level = read_level(welcome["level"])
        self.ticks_per_second: int = welcome["ticks_per_second"]
        self._ping_seconds: float = min(welcome["timeout"] / 3, _LONGEST_SILENCE_SECONDS)

    def tell(self, type_: str, **fields: object) -> int:
        """Sends a command. In lockstep it cannot take effect before the step, so it shares the step's packet."""
        id_ = self._write(type_, fields)
        if not self.lockstep:
            self.link.flush()
        return id_

    def ask(self, type_: str, **fields: object) -> Json:
        return self._await(type_, self._send(type_, fields), self._timeout)

    def begin_turn(self, type_: str, **fields: object) -> None:
        self._turn = type_, self._send(type_, fields)

    def percept(self, timeout: float | None) -> Percept:
        if self._turn is None and self.lockstep:
            self.begin_turn("step", ticks=0)
        raw = self._end_turn(*self._turn, timeout) if self._turn else self._catch_up(timeout)
        percept = read_percept(raw, self._events, self._errors, self._unclaimed, self._restarted)
        self._newest, self._events, self._errors, self._unclaimed, self._restarted = None, [], [], [], False
        return percept

    def drop_from_claim(self, names: Collection[str]) -> None:
        if self.claim is not None:
            self.claim = replace(self.claim, units=tuple(name for name in self.claim.units if name not in names))

    def _end_turn(self, type_: str, id_: int, timeout: float | None) -> Json:
        timeout = self._timeout if timeout is None else timeout
        try:
            self._await(type_, id_, timeout)
        except (Refused, ClaimLost):
            # After a Timeout, by contrast, the turn is still open and can be waited for again.
            self._turn = None
            raise
        self._turn, deadline = None, deadline_in(self._timeout)
        # The percept of a reset follows its reply.
        while self._newest is None:
            if self._hear(deadline) is None:
                raise Timeout(f"no percept followed the {type_} within {self._timeout} s")
        return self._newest

    def _catch_up(self, timeout: float | None) -> Json:
        """Each ping keeps the claim, and its pong marks the end of all that the server had queued."""
        if self.claim is None:
            raise Refused("no_units", "claim some units first")
        deadline = deadline_in(timeout)
        try:
            while True:
                now = self.ask("ping")["tick"]
                # The server leaves percepts out for a client that is behind, so the last one read can be old.
                if self._newest and self._newest["outcome"] == "undecided" and self._newest["tick"] + self.every <= now:
                    self._newest = None
                next_ping = time.monotonic() + self._ping_seconds
                while self._newest is None and self._hear(min(next_ping, deadline or next_ping)) is not None:
                    pass
                if self._newest is not None:
                    return self._newest
                if deadline is not None and time.monotonic() >= deadline:
                    raise Timeout(f"no percept within {timeout} s; the game is paused, or has not started")
        except Disconnected:
            if self._newest is None:
                raise
            return self._newest

    def _write(self, type_: str, fields: Json) -> int:
        self._last_id += 1
        given = {key: value for key, value in fields.items() if value is not None}
        self.link.write({"type": type_, "id": self._last_id, **given})
        return self._last_id

    def _send(self, type_: str, fields: Json) -> int:
        if self._turn is not None:
            raise RuntimeError(f"the {self._turn[0]} is not over; call percept() first")
        id_ = self._write(type_, fields)
        self.link.flush()
        return id_

    def _await(self, type_: str, id_: int, timeout: float | None) -> Json:
        deadline = deadline_in(timeout)
        while (message := self._hear(deadline, id_)) is not None:
            if message.get("id") == id_:
                return message
        hint = "; another client may be holding the game up" if type_ in ("step", "reset") else ""
        raise Timeout(f"no answer to {type_} within {timeout} s{hint}")

    def _hear(self, deadline: float | None, awaited: int | None = None) -> Json | None:
        """Reads one message and takes note of it. Types that it does not know are passed over."""
        message = self.link.read(deadline)
        if message is None:
            return None
        match message.get("type"):
            case "percept":
                self._newest = message
            case "event" if event := read_event(message):
                self._events.append(event)
            # Without an id, the server dropped a message unread, and it may be the one that is awaited.
            case "error" if message.get("id") in (awaited, None):
                raise Refused(message["code"], message["message"])
            case "error":
                self._errors.append(Error(id=message["id"], code=message["code"], message=message["message"]))
            case "reset":
                self.level, self._newest, self._events, self._restarted = read_level(message["level"]), None, [], True
                self._unclaimed = []
                if "team" in message:
                    self.claim = read_claim(message)
                elif self.claim is not None:
                    self._lose_claim("the new level has no such team")
            case "unclaimed" if message["why"] == "timeout":
                self._lose_claim(message["why"])
            # Only these units have gone, and the claim stands.
            case "unclaimed" if message["why"] != "asked":
                self._unclaimed += message["units"]
                self.drop_from_claim(message["units"])
        return message

    def _lose_claim(self, why: str) -> None:
        self.claim = self._newest = None
        raise ClaimLost(f"the server has taken this client's units back: {why}")
