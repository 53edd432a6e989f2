"""A client for the agent socket of Ironwill. Modules whose names start with an underscore are private."""

from ._client import Client
from ._exceptions import ClaimLost, Disconnected, IronwillError, Refused, Timeout
from ._messages import Building, Claim, Error, Event, Level, Percept, Point, Team, Thing, Unit
from ._server import Server

__all__ = [
    "Building",
    "Claim",
    "ClaimLost",
    "Client",
    "Disconnected",
    "Error",
    "Event",
    "IronwillError",
    "Level",
    "Percept",
    "Point",
    "Refused",
    "Server",
    "Team",
    "Thing",
    "Timeout",
    "Unit",
]
