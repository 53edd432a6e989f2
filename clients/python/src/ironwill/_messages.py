"""What the server says, as types. Fields that a later server adds are ignored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Point = tuple[float, float]
Json = dict[str, Any]

# The second is its name in a level that has an ordinary team called the first.
_NOBODY = ("nobody", "(nobody)")


@dataclass(frozen=True, kw_only=True, slots=True)
class Level:
    """`map[y][x]` is `.` for ground, `#` wall, `~` water or `=` low cover."""

    name: str
    map: tuple[str, ...]
    teams: tuple[str, ...]
    resources: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Thing:
    """Something seen or known of. `what` is `unit`, `building`, `deposit` or `pickup`."""

    what: str
    kind: str
    at: Point
    name: str | None
    team: str | None
    enemy: bool
    health: float | None
    amount: int | None


@dataclass(frozen=True, kw_only=True, slots=True)
class Claim:
    """What a client held when it last claimed or the game started again, and what its team knew then."""

    team: str
    whole: bool
    units: tuple[str, ...]
    known: tuple[Thing, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Unit:
    """One of the client's living units. `rounds` is None without a gun, and `verb` while it thinks for itself.

    `vars` holds its variables by name, and `team_vars` those of its team.
    """

    name: str
    kind: str
    at: Point
    facing: Point
    health: float
    sight: float
    range: float
    rounds: int | None
    carrying: Mapping[str, int]
    verb: str | None
    order: str | None
    goal: str | None
    heard: Point | None
    sees: tuple[Thing, ...]
    vars: Mapping[str, float] = field(default_factory=dict)
    team_vars: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True, slots=True)
class Building:
    """One of the team's own, with the kinds that it is to train."""

    kind: str
    at: Point
    health: float
    built: bool
    queue: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Team:
    """What only a client that holds a whole team is told."""

    stock: Mapping[str, int]
    wants: Mapping[str, int]
    security: float
    room: int
    buildings: tuple[Building, ...]


@dataclass(frozen=True, kw_only=True, slots=True)
class Event:
    """Something that happened to a unit. `event` says which of the fields after `at` it has."""

    event: str
    tick: int
    unit: str
    at: Point
    by: str | None
    with_: str | None
    why: str | None
    resource: str | None
    amount: int | None


@dataclass(frozen=True, kw_only=True, slots=True)
class Error:
    """A command that was turned down. `id` is what the call that gave it returned."""

    id: int
    code: str
    message: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Percept:
    """The client's units by name, with all the events and errors since the percept that it was last given.

    `outcome` is `undecided`, `won` or `lost`. With `restarted`, the game has gone to another moment or level since.
    `unclaimed` names the units that the client has lost since though they live, as by their changing teams.
    """

    tick: int
    outcome: str
    units: Mapping[str, Unit]
    team: Team | None
    events: tuple[Event, ...]
    errors: tuple[Error, ...]
    restarted: bool
    unclaimed: tuple[str, ...] = ()


_KNOWN_EVENTS = frozenset({"hit", "died", "collision", "arrived", "done", "failed", "refused", "gave_up", "delivered"})


def is_friend(thing: Thing, team: str) -> bool:
    """Whether it is a unit of `team` or of an ally. One that is nobody's is neither friend nor enemy."""
    return thing.what == "unit" and not thing.enemy and (thing.team == team or thing.team not in _NOBODY)


def read_point(raw: list[float]) -> Point:
    return raw[0], raw[1]


def read_level(raw: Json) -> Level:
    return Level(name=raw["name"], map=tuple(raw["map"]), teams=tuple(raw["teams"]), resources=tuple(raw["resources"]))


def read_claim(raw: Json) -> Claim:
    return Claim(team=raw["team"], whole=raw["whole"], units=tuple(raw["units"]), known=_read_things(raw["known"]))


def read_event(raw: Json) -> Event | None:
    """None for a kind of event that this release does not know, and so cannot promise the fields of."""
    if raw["event"] not in _KNOWN_EVENTS:
        return None
    return Event(
        event=raw["event"],
        tick=raw["tick"],
        unit=raw["unit"],
        at=read_point(raw["at"]),
        by=raw.get("by"),
        with_=raw.get("with"),
        why=raw.get("why"),
        resource=raw.get("resource"),
        amount=raw.get("amount"),
    )


def read_percept(raw: Json, events: list[Event], errors: list[Error], unclaimed: list[str], restarted: bool) -> Percept:
    return Percept(
        tick=raw["tick"],
        outcome=raw["outcome"],
        units={unit["name"]: _read_unit(unit) for unit in raw["units"]},
        team=_read_team(raw["team"]) if "team" in raw else None,
        events=tuple(events),
        errors=tuple(errors),
        restarted=restarted,
        unclaimed=tuple(unclaimed),
    )


def _read_things(things: list[Json]) -> tuple[Thing, ...]:
    return tuple(
        Thing(
            what=raw["what"],
            kind=raw["kind"],
            at=read_point(raw["at"]),
            name=raw.get("name"),
            team=raw.get("team"),
            enemy=raw.get("enemy", False),
            health=raw.get("health"),
            amount=raw.get("amount"),
        )
        for raw in things
        if raw["what"] in ("unit", "building", "deposit", "pickup")
    )


def _read_unit(raw: Json) -> Unit:
    return Unit(
        name=raw["name"],
        kind=raw["kind"],
        at=read_point(raw["at"]),
        facing=read_point(raw["facing"]),
        health=raw["health"],
        sight=raw["sight"],
        range=raw["range"],
        rounds=raw["rounds"],
        carrying=raw["carrying"],
        verb=raw["verb"],
        order=raw["order"],
        goal=raw["goal"],
        heard=read_point(raw["heard"]) if raw["heard"] else None,
        sees=_read_things(raw["sees"]),
        vars=raw.get("vars", {}),
        team_vars=raw.get("team_vars", {}),
    )


def _read_team(raw: Json) -> Team:
    buildings = tuple(
        Building(
            kind=own["kind"],
            at=read_point(own["at"]),
            health=own["health"],
            built=own["built"],
            queue=tuple(own["queue"]),
        )
        for own in raw["buildings"]
    )
    return Team(stock=raw["stock"], wants=raw["wants"], security=raw["security"], room=raw["room"], buildings=buildings)
