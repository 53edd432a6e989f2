"""Lockstep steps a second, beside a bare echo over the same kind of socket.

The echo is another process, which answers each line with a percept that the game sent. Both are driven by the same
`Client`, so the ratio shows what the game adds to the socket and to Python. It needs the program `ironwill`.
"""

import argparse
import json
import multiprocessing
import socket
import statistics
import time
from importlib import resources

from ironwill import Client, Server
from ironwill._link import Link
from ironwill._messages import Json

# Few enough that a game seldom ends within them, after which a step would play nothing.
STEPS_A_GAME = 250


def record(address: str) -> list[Json]:
    """The welcome, and the percept of each step of one game."""
    link = Link(address, 60)

    def ask(message: Json, reply: str) -> Json:
        link.write(message)
        link.flush()
        while (answer := link.read(time.monotonic() + 60)) and answer["type"] != "error":
            if answer["type"] == reply:
                return answer
        raise SystemExit(f"no {reply} came: {answer}")

    welcome = ask({"type": "hello", "protocol": 1}, "welcome")
    ask({"type": "claim", "team": welcome["level"]["teams"][0], "count": 1}, "claimed")
    percepts = [ask({"type": "step"}, "percept") for _ in range(STEPS_A_GAME)]
    ask({"type": "unclaim"}, "unclaimed")
    link.close()
    return [welcome, *percepts]


def echo(listener: socket.socket, replies: list[bytes]) -> None:
    """It parses nothing. A client numbers its messages from 1, so counting lines gives the id."""
    welcome, *percepts = (reply[1:] + b"\n" for reply in replies)
    connection, _ = listener.accept()
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for id_, _line in enumerate(connection.makefile("rb"), 1):
        connection.sendall(b'{"id":%d,' % id_ + (welcome if id_ == 1 else percepts[(id_ - 2) % len(percepts)]))


def seconds_for_a_game(client: Client) -> float:
    started = time.perf_counter()
    for _ in range(STEPS_A_GAME):
        percept = client.step()
    seconds = time.perf_counter() - started
    if percept.outcome != "undecided":
        raise SystemExit(f"this level is over within {STEPS_A_GAME} ticks; choose a longer one")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", default=str(resources.files("ironwill") / "env" / "arena.ron"))
    parser.add_argument("--rounds", type=int, default=40, help=f"turns of {STEPS_A_GAME} steps that each side takes")
    arguments = parser.parse_args()

    with Server(arguments.level, lockstep=True) as server, Client(server.address) as game:
        replies = [json.dumps(reply, separators=(",", ":")).encode() for reply in record(server.address)]
        with socket.create_server(("127.0.0.1", 0)) as listener:
            process = multiprocessing.get_context("spawn").Process(target=echo, args=(listener, replies), daemon=True)
            process.start()
            bare = Client(listener.getsockname()[1])
        with bare:
            game.claim(game.level.teams[0], count=1)
            rounds = []
            for _ in range(1 + arguments.rounds):
                game.reset()
                rounds.append((seconds_for_a_game(game), seconds_for_a_game(bare)))
        process.join()

    # The first round warms both up.
    rounds = rounds[1:]
    ratios = [bare_seconds / game_seconds for game_seconds, bare_seconds in rounds]
    size = statistics.mean(map(len, replies[1:]))
    print(f"{game.level.name}, one unit claimed, one tick a step, percepts of {size:.0f} bytes")
    print(f"medians of {len(rounds)} rounds of {STEPS_A_GAME} steps, by turns")
    for name, times in zip(("lockstep", "echo"), zip(*rounds, strict=True), strict=True):
        print(f"{name:9}{STEPS_A_GAME / statistics.median(times):8.0f} steps/s")
    print(f"ratio    {statistics.median(ratios):8.2f} of the echo's rate ({min(ratios):.2f} to {max(ratios):.2f})")


if __name__ == "__main__":
    main()
