"""Starting and ending `ironwill serve`."""

import subprocess

import pytest

from ironwill import Disconnected, IronwillError, Refused, Server


def test_a_level_with_a_mistake_raises_what_the_server_said(serve):
    with pytest.raises(IronwillError, match=r"did not start(.|\n)*mapp"):
        serve("(mapp: 1)")


def test_a_missing_program_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(IronwillError, match="not on the PATH"):
        Server("fords")


def test_closing_ends_the_server_though_a_client_stays(serve, connect):
    server = serve()
    client = connect(server)
    server.close()
    with pytest.raises(Disconnected):
        client.ping()


def test_closing_finishes_the_recording(serve, connect, tmp_path):
    replay = tmp_path / "game.replay"
    server = serve(flags=["--record", str(replay)])
    client = connect(server)
    client.claim("blue")
    client.step(30)
    server.close()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["game.replay", "level.ron"]
    subprocess.run(["ironwill", "replay", replay], check=True, capture_output=True)


def test_the_token_comes_from_the_environment(serve, connect, monkeypatch):
    monkeypatch.setenv("IRONWILL_TOKEN", "sesame")
    server = serve()
    assert connect(server).ping() == 0
    with pytest.raises(Refused, match="token"):
        connect(server, token="barley")
