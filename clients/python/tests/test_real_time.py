"""The client against a game that does not wait for it."""

import time

import pytest

from ironwill import Disconnected, Refused, Timeout


def test_a_slow_reader_gets_the_newest_percept_and_every_event(serve, connect):
    server = serve(lockstep=False)
    client, clock = connect(server), connect(server)
    client.claim("blue", "ada")
    client.act("run", at=(5, 1))
    later = client.ping() + 30
    while clock.ping() < later:
        time.sleep(0.05)
    percept = client.percept()
    assert percept.tick >= later
    assert "arrived" in [event.event for event in percept.events]
    assert client.percept().tick > percept.tick


def test_waiting_for_the_game_keeps_the_claim(serve, connect):
    server = serve(lockstep=False, flags=["--clients", "2", "--timeout", "2"])
    client = connect(server)
    client.claim("blue", "ada")
    with pytest.raises(Timeout, match="paused"):
        client.percept(timeout=2.5)
    connect(server).claim("red")
    assert list(client.percept().units) == ["ada"]


def test_the_last_percept_outlives_the_server(serve, connect):
    server = serve(lockstep=False, flags=["--seconds", "0.2"])
    client = connect(server)
    client.claim("blue")
    ticks = server.report()["ticks"]
    client.act("stop")
    assert client.percept().tick == ticks
    with pytest.raises(Disconnected):
        client.percept()


def test_a_whole_team_that_is_handed_back_by_name_leaves_no_claim_to_wait_on(serve, connect):
    client = connect(serve(lockstep=False))
    client.claim("blue")
    client.unclaim(["ada", "bob"])
    assert client.claimed is None
    with pytest.raises(Refused, match="no_units"):
        client.percept(timeout=5)
