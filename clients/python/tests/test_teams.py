"""A team's variables, units that change teams, and units that are nobody's."""

from collections import Counter
from contextlib import closing
from itertools import islice

import pytest

from ironwill.bdi._play import play
from ironwill.env import parallel_env

# After a second the siren takes Ada over, or Ada leaves.
LEVEL = """(
    map: Rows(["............"]),
    teams: [(name: "blue"), (name: "red")],
    units: [
        (kind: "waverer", team: "blue", at: (4, 0), name: "ada", facing: East, ai: false),
        (kind: "harvester", team: "blue", at: (0, 0), name: "bob", facing: East, ai: false),
        (kind: "siren", team: "red", at: (6, 0), name: "siren", facing: West, ai: false),
    ],
    rules: (
        vars: [(name: "score", of: Team, start: 3)],
        targets: [(name: "other", find: Best(of: Enemies, kinds: ["waverer", "siren"]))],
        kinds: [(name: "waverer", like: "harvester", ADA), (name: "siren", like: "harvester", SIREN)],
    ),
)"""
ROUTINE = 'add_routines: [(target: "other", when: [Above("time", 1)], does: [%s])]'
CHANGES = {
    "capture": LEVEL.replace("ADA", "").replace("SIREN", ROUTINE % "Capture"),
    "join": LEVEL.replace("ADA", ROUTINE % "Join").replace("SIREN", ""),
    "release": LEVEL.replace("ADA", ROUTINE % "Release").replace("SIREN", ""),
}

STRANGER = """(
    map: Rows(["........"]),
    teams: [(name: "blue")],
    units: [
        (kind: "attacker", team: "blue", at: (0, 0), name: "ada", facing: East),
        (kind: "attacker", team: "nobody", at: (2, 0), name: "stranger"),
        (kind: "attacker", team: "blue", at: (4, 0), name: "bob"),
    ],
)"""


@pytest.fixture
def make(stack, tmp_path):
    def make(text):
        (tmp_path / "level.ron").write_text(text)
        game = stack.enter_context(closing(parallel_env(tmp_path / "level.ron", max_cycles=15)))
        game.reset(seed=1)
        return game

    return make


def test_a_unit_is_told_its_teams_variables(serve, connect):
    client = connect(serve(CHANGES["capture"]))
    client.claim("blue", "bob")
    assert client.step().units["bob"].team_vars == {"score": 3}


def test_without_any_they_are_empty(serve, connect):
    client = connect(serve())
    client.claim("blue", "ada")
    assert client.step().units["ada"].team_vars == {}


@pytest.mark.parametrize("change", ["capture", "join"])
def test_a_unit_that_changes_teams_changes_clients(serve, connect, change):
    server = serve(CHANGES[change])
    blue, red = connect(server), connect(server)
    blue.claim("blue", ["ada", "bob"])
    red.claim("red")
    blue.begin_step(90)
    assert (set(red.step(90).units), set(blue.percept().units)) == ({"ada", "siren"}, {"bob"})
    refused = blue.act("stop", "ada")
    red.act("run", "ada", direction=(1, 0))
    blue.begin_step()
    assert red.step().units["ada"].verb == "run"
    assert [(error.id, error.code) for error in blue.percept().errors] == [(refused, "not_yours")]


def test_a_client_that_loses_its_only_unit_can_still_step(serve, connect):
    client = connect(serve(CHANGES["capture"]))
    client.claim("blue", "ada")
    assert client.step(90).units == {}
    assert client.step().tick == 91
    assert list(client.reset().units) == ["ada"]


@pytest.mark.parametrize("change", CHANGES)
def test_an_agent_that_changes_teams_terminates_unhurt(make, change):
    game = make(CHANGES[change])
    for _episode in range(2):
        totals, ends = Counter(), {}
        while game.agents:
            _, rewards, terminated, truncated, _ = game.step({})
            totals.update(rewards)
            ends |= {name: (terminated[name], truncated[name]) for name in rewards}
        assert ends == {"ada": (True, False), "bob": (False, True), "siren": (False, True)}
        assert dict(totals) == {"ada": -1, "bob": 0, "siren": 0}
        assert not game.state()[:59].any()
        game.reset()


def test_the_bot_lets_go_of_a_unit_that_changes_teams(serve, connect):
    client = connect(serve(CHANGES["join"].replace("............", ".......").replace("(4, 0)", "(5, 0)")))
    client.claim("blue")
    *_, (percept, minds) = islice(play(client), 100)
    assert (list(minds), percept.errors) == (["bob"], ())


def test_nobodys_unit_is_no_friend(make):
    assert make(STRANGER).step({})[0]["ada"][22:30] == pytest.approx([1, 0.4, 0, 1, 0, 0, 0, 0])
