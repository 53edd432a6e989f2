"""The bot, judged by the server's own report."""

import subprocess
import sys
from itertools import islice

from ironwill.bdi._play import play

# The stray and the medkit are out of sight, in different corners.
ROOMS = """(
    map: Rows([
        "..........#...................",
        "..........#...................",
        "..........#........#..........",
        "..........#........#..........",
        "..........#........###########",
        "..........#........#..........",
        "...................#..........",
        "..............................",
    ]),
    teams: [(name: "blue"), (name: "red")],
    pickups: [(kind: "health", at: (28, 6), hidden: true)],
    units: [
        (kind: "attacker", team: "blue", at: (1, 1), name: "ada", health: 60),
        (kind: "harvester", team: "red", at: (28, 2), name: "stray", ai: false),
    ],
)"""

AMBUSH = """(
    map: Rows(["........................................"]),
    teams: [(name: "blue"), (name: "red")],
    units: [
        (kind: "patroller", team: "blue", at: (1, 0), name: "ada"),
        (kind: "attacker", team: "red", at: (36, 0), name: "brute", count: 3, facing: West, ai: false),
    ],
    orders: [(to: "brute", order: FireAt(30, 0))],
)"""


# Too hurt to explore, it stands with its back to a gun that it cannot see.
BACKSTAB = """(
    map: Rows(["............"]),
    teams: [(name: "blue"), (name: "red")],
    units: [
        (kind: "attacker", team: "blue", at: (6, 0), name: "ada", facing: East, health: 50),
        (kind: "patroller", team: "red", at: (1, 0), name: "sneak", facing: East, health: 30),
    ],
)"""


def run_bot(server, *flags):
    command = [sys.executable, "-m", "ironwill.bdi", "--address", server.address, *flags]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def units_of(server):
    return {unit["name"]: unit for unit in server.report()["units"]}


def test_it_explores_kills_heals_and_shows_its_plan(serve):
    server = serve(ROOMS)
    bot = run_bot(server, "--count", "1", "--seconds", "90")
    assert bot.returncode == 0, bot.stderr
    units = units_of(server)
    assert not units["stray"]["alive"]
    assert units["ada"]["health"] == 95
    assert units["ada"]["walked"] > 100
    assert (units["ada"]["agent"], units["ada"]["goal"]) == ("bdi", "explore")
    assert units["ada"]["plan"][0].startswith("run ")
    assert {"fight", "heal"} < {entry["goal"] for entry in units["ada"]["ranking"]}
    # A line for each change of goal.
    assert len(bot.stdout.splitlines()) < 10, bot.stdout


def test_it_keeps_out_of_a_fight_that_it_would_lose(serve):
    server = serve(AMBUSH)
    assert "retreat" in run_bot(server, "--units", "ada", "--seconds", "40").stdout
    assert units_of(server)["ada"]["health"] == 100


def test_it_turns_on_whoever_shoots_it_in_the_back(serve):
    server = serve(BACKSTAB)
    run_bot(server, "--units", "ada", "--seconds", "20")
    units = units_of(server)
    assert units["ada"]["alive"]
    assert units["sneak"]["health"] < 30


def test_it_plays_in_real_time_until_the_game_closes(serve):
    server = serve(ROOMS, lockstep=False, flags=["--seconds", "3"])
    bot = run_bot(server, "--team", "blue", "--units", "ada")
    assert (bot.returncode, bot.stderr) == (0, "")
    ada = units_of(server)["ada"]
    assert ada["goal"] == "explore"
    assert ada["walked"] > 0


def test_it_forgets_the_old_game_at_a_restart(serve, connect):
    client = connect(serve(ROOMS))
    client.claim("blue")
    game = play(client)
    first = [percept.units["ada"].at for percept, _ in islice(game, 100)]
    # The bot reads the reset that it did not ask for in place of its step, as it does under the window.
    client.step = lambda _: (delattr(client, "step"), client.reset())[1]
    assert [percept.units["ada"].at for percept, _ in islice(game, 100)] == first
    assert len(set(first)) > 50


def test_a_wrong_name_is_one_line(serve):
    bot = run_bot(serve(ROOMS), "--units", "nobody")
    assert (bot.returncode, bot.stderr) == (1, 'error: that team has no living unit "nobody" (invalid)\n')
