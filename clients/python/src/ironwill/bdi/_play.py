"""The bot's loop, which gives each claimed unit a mind."""

from collections.abc import Iterator

from .._client import Client
from .._messages import Percept, Point
from ._beliefs import Beliefs
from ._mind import Mind

# A unit looks for enemies five times a second, so there is little to gain from thinking much more often.
THINK_TICKS = 3
_SPACING_CELLS = 4
_NEVER = -(10**6)


def play(client: Client) -> Iterator[tuple[Percept, dict[str, Mind]]]:
    """Yields each percept once the minds have acted on it. It never ends, since a person can restart a lost game."""
    percept = client.percept()
    minds, medkits, visited = _fresh_start(client)
    while True:
        if percept.restarted:
            minds, medkits, visited = _fresh_start(client)
        # A unit that comes back from another team has forgotten its verb, so it needs a fresh mind.
        gone = {*percept.unclaimed, *(event.unit for event in percept.events if event.event == "died")}
        minds = {name: mind for name, mind in minds.items() if name in percept.units and name not in gone}
        for name, unit in percept.units.items():
            if name not in minds:
                team = client.claimed.team if client.claimed else ""
                minds[name] = Mind(Beliefs(team, _home(client, unit.at), medkits, visited))
            minds[name].think(client, unit, percept)
        yield percept, minds
        percept = client.step(THINK_TICKS) if client.lockstep else client.percept()


def _fresh_start(client: Client) -> tuple[dict[str, Mind], set[Point], dict[Point, int]]:
    known = client.claimed.known if client.claimed else ()
    medkits = {thing.at for thing in known if (thing.what, thing.kind) == ("pickup", "health")}
    ground = _ground(client)
    places = [(x, y) for x, y in ground if x % _SPACING_CELLS == y % _SPACING_CELLS == 1] or ground
    return {}, medkits, dict.fromkeys(places, _NEVER)


def _home(client: Client, start: Point) -> Point:
    known = client.claimed.known if client.claimed else ()
    return next((thing.at for thing in known if thing.kind == "base"), start)


def _ground(client: Client) -> list[Point]:
    return [(x, y) for y, row in enumerate(client.level.map) for x, cell in enumerate(row) if cell == "."]
