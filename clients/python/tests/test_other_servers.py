"""What today's server never says, from a stand-in."""

import json
import socket
import threading

import pytest

from ironwill import Client, Disconnected, IronwillError, Timeout

LEVEL = {"name": "Later", "map": ["."], "teams": ["blue"], "resources": [], "weather": "rain"}
WELCOME = {"type": "welcome", "id": 1, "level": LEVEL, "lockstep": True, "ticks_per_second": 30, "timeout": 30, "x": 1}


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def say(listener, *messages):
    def talk():
        connection, _ = listener.accept()
        with connection:
            connection.sendall("".join(json.dumps(message) + "\n" for message in messages).encode())
            while connection.recv(4096):
                pass

    threading.Thread(target=talk, daemon=True).start()
    return listener.getsockname()[1]


def test_unknown_fields_and_types_are_ignored(listener):
    unit = {"name": "ada", "kind": "attacker", "at": [0, 0], "facing": [1, 0], "health": 1, "sight": 9, "range": 7}
    unit |= dict.fromkeys(["rounds", "verb", "order", "goal", "heard"])
    unit |= {"carrying": {}, "sees": [{"what": "smoke"}], "morale": 3}
    port = say(
        listener,
        WELCOME,
        {"type": "weather"},
        {"type": "event", "event": "sunrise"},
        {"type": "event", "event": "hit", "tick": 1, "unit": "ada", "at": [0, 0], "by": "foe", "weapon": "bow"},
        {"type": "percept", "id": 2, "tick": 1, "outcome": "undecided", "units": [unit], "wind": 2},
    )
    with Client(port) as client:
        percept = client.step()
    assert percept.units["ada"].sees == ()
    assert [(event.event, event.by) for event in percept.events] == [("hit", "foe")]


def test_a_silent_server_times_out(listener):
    with pytest.raises(Timeout, match="no answer to hello"):
        Client(listener.getsockname()[1], timeout=0.1)


def test_another_kind_of_server_is_named_as_such(listener):
    with pytest.raises(IronwillError, match="no Ironwill server"):
        Client(say(listener, "220 ready"))


def test_nobody_listening_is_a_clear_error():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(Disconnected, match="cannot connect"):
            Client(unheard.getsockname()[1])


def test_a_unit_that_is_taken_leaves_the_rest_of_the_claim(listener):
    percept = {"type": "percept", "tick": 1, "outcome": "undecided", "units": []}
    port = say(
        listener,
        WELCOME,
        {"type": "claimed", "id": 2, "team": "blue", "whole": False, "units": ["ada", "bob"], "known": []},
        {"type": "unclaimed", "units": ["ada"], "why": "captured"},
        percept | {"id": 3},
        percept | {"id": 4},
    )
    with Client(port) as client:
        client.claim("blue", ["ada", "bob"])
        assert [client.step().unclaimed, client.step().unclaimed] == [("ada",), ()]
        assert client.claimed.units == ("bob",)
