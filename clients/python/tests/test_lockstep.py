"""Every message, against a game in lockstep."""

import pytest

from ironwill import ClaimLost, Refused, Timeout


@pytest.fixture
def client(serve, connect):
    return connect(serve())


def test_welcome_and_claims_are_typed(client):
    assert (client.level.name, client.level.teams, client.level.map[1][9]) == ("Yard", ("blue", "red"), "#")
    assert (client.lockstep, client.ticks_per_second, client.ping()) == (True, 30, 0)
    claim = client.claim("blue", count=1, kind="attacker")
    assert (claim.units, claim.whole) == (("ada",), False)
    assert [(thing.kind, thing.at) for thing in claim.known] == [("base", (0, 0)), ("gold", (3, 0))]
    assert client.claim("blue", squad="pair").units == ("ada", "bob")
    client.unclaim("ada")
    assert client.claimed.units == tuple(client.percept().units) == ("bob",)
    client.unclaim()
    assert client.claimed is None


def test_a_unit_gathers_and_unloads(client):
    client.claim("blue", "ada")
    client.act("gather", at=(3, 0))
    assert client.step(120).units["ada"].carrying == {"gold": 3}
    client.act("unload")
    events = client.step(90).events
    assert [(event.resource, event.amount) for event in events if event.event == "delivered"] == [("gold", 3)]
    assert client.step().events == ()


def test_a_unit_runs_turns_and_shoots_to_win(client):
    client.claim("blue", "ada")
    assert client.path("ada", (11, 1))[-1] == (11, 1)
    assert client.path("ada", (15, 1)) is None
    client.act("run", at=(12, 2))
    assert "arrived" in [event.event for event in client.step(150).events]
    client.act("turn", direction=(1, 0))
    assert [(thing.name, thing.team) for thing in client.step(15).units["ada"].sees if thing.enemy] == [("foe", "red")]
    client.act("shoot", target="foe")
    assert client.step(600).outcome == "won"


def test_orders_goals_suggestions_and_thoughts_take_effect(client):
    client.claim("blue", "ada")
    client.goal("attack", on=False)
    client.order("move", at=(6, 2), force=True)
    assert client.step().units["ada"].order == "move"
    client.order("release")
    client.suggest("patrol", boost=5, at=(7, 0))
    assert client.step(30).units["ada"].goal == "patrol"
    client.suggest(None)
    client.order("patrol", route=[(4, 1), (6, 1)])
    client.publish(ranking={"hide": 0.2, "lure": 0.9}, plan=["wait"])
    percept = client.step()
    assert (percept.units["ada"].goal, percept.errors) == ("lure", ())
    client.publish()
    assert client.step().units["ada"].goal != "lure"


def test_a_whole_team_trains_and_builds(client):
    client.claim("blue")
    client.train("harvester")
    too_dear = client.train("attacker")
    client.place("tower", (6, 0))
    client.want("gold", 100)
    client.caution(0.8)
    client.rate(5)
    percept = client.step()
    assert [(error.id, error.code) for error in percept.errors] == [(too_dear, "rejected")]
    assert [(own.kind, own.queue) for own in percept.team.buildings] == [("base", ("harvester",)), ("tower", ())]
    assert percept.team.wants == {"gold": 100}


def test_a_refused_request_raises_and_the_client_goes_on(client):
    with pytest.raises(Refused, match="no_units"):
        client.step()
    with pytest.raises(Refused, match="invalid"):
        client.claim("green")
    client.claim("blue")
    assert client.step().tick == 1


def test_a_flood_that_costs_the_step_raises_rather_than_hangs(client):
    client.claim("blue")
    for _ in range(10_000):
        client.act("stop")
    with pytest.raises(Refused, match="too_frequent"):
        client.step()


def test_one_thread_steps_and_resets_two_clients(serve, connect):
    server = serve()
    blue, red = connect(server), connect(server)
    blue.claim("blue")
    red.claim("red")
    blue.begin_step(5)
    with pytest.raises(Timeout, match="another client"):
        blue.percept(timeout=0.05)
    with pytest.raises(RuntimeError, match="percept"):
        blue.ping()
    assert (red.step(5).tick, blue.percept().tick) == (5, 5)
    blue.begin_reset(7)
    assert [(percept.tick, percept.restarted) for percept in (red.reset(7), blue.percept())] == [(0, True)] * 2


def test_a_client_that_holds_the_game_up_learns_that_it_lost_its_units(serve, connect):
    server = serve(flags=["--timeout", "1"])
    blue, red = connect(server), connect(server)
    blue.claim("blue")
    red.claim("red")
    blue.step()
    with pytest.raises(ClaimLost, match="timeout"):
        red.step()
    assert red.claim("red").units == ("foe",)


def test_a_plan_of_one_step_is_not_taken_letter_by_letter(serve, connect):
    server = serve()
    client = connect(server)
    client.claim("blue", "ada")
    client.publish(ranking={"lure": 1}, plan="wait")
    client.step()
    server.close()
    assert next(unit["plan"] for unit in server.report()["units"] if unit["name"] == "ada") == ["wait"]
