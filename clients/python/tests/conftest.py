"""Small levels, served by the real `ironwill` on the PATH."""

from contextlib import ExitStack

import pytest

from ironwill import Client, Server

YARD = """(
    name: "Yard",
    map: Rows(["..............~.", ".........#....~.", "..............~."]),
    teams: [(name: "blue", stock: {"gold": 30}), (name: "red")],
    buildings: [(kind: "base", team: "blue", at: (0, 0))],
    deposits: [(resource: "gold", at: (3, 0), amount: 50)],
    units: [
        (kind: "attacker", team: "blue", at: (4, 1), name: "ada", facing: East, squad: "pair"),
        (kind: "attacker", team: "blue", at: (4, 2), name: "bob", facing: East, squad: "pair"),
        (kind: "harvester", team: "red", at: (15, 2), name: "foe", ai: false),
    ],
    win: [Eliminate("red")],
)"""


@pytest.fixture(autouse=True)
def _without_token(monkeypatch):
    monkeypatch.delenv("IRONWILL_TOKEN", raising=False)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(stack, tmp_path):
    def start(text=YARD, *, lockstep=True, flags=()):
        path = tmp_path / "level.ron"
        path.write_text(text)
        return stack.enter_context(Server(path, lockstep=lockstep, flags=flags))

    return start


@pytest.fixture
def connect(stack):
    return lambda server, **options: stack.enter_context(Client(server.address, **options))
