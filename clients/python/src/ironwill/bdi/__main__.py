"""The bot's command line."""

import argparse
import contextlib
import math
import sys

from .. import Client, Disconnected, IronwillError
from ._play import THINK_TICKS, play


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m ironwill.bdi",
        description="Takes over units, which then explore, fight and keep their health up.",
        epilog="The variable IRONWILL_TOKEN holds the server's token, if it has one.",
    )
    parser.add_argument("--address", default="127.0.0.1:7878", help="HOST:PORT or a port (default: %(default)s)")
    parser.add_argument("--team", help="the team to claim from (default: the level's first)")
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--units", nargs="+", metavar="NAME", help="the units to claim (default: the whole team)")
    which.add_argument("--count", type=int, metavar="N", help="claim any N that are free")
    parser.add_argument("--kind", help="claim only units of this kind")
    parser.add_argument("--seconds", type=float, default=math.inf, metavar="S", help="leave at this game time")
    return parser.parse_args()


def _run(client: Client, seconds: float) -> None:
    goals: dict[str, str] = {}
    for percept, minds in play(client):
        now = percept.tick / client.ticks_per_second
        if percept.restarted:
            goals.clear()
            print(f"{now:6.1f} s  the game has started again", flush=True)
        for name, unit in percept.units.items():
            if goals.get(name) != minds[name].goal:
                goals[name], plan = minds[name].goal, ", ".join(map(str, minds[name].plan))
                print(f"{now:6.1f} s  {name} ({unit.health:.0%}) {goals[name]}: {plan}", flush=True)
        for event in percept.events:
            if event.event == "died":
                print(f"{now:6.1f} s  {event.unit} has died", flush=True)
        for name in percept.unclaimed:
            print(f"{now:6.1f} s  {name} has left the team", flush=True)
        if percept.outcome != "undecided":
            print(f"{now:6.1f} s  {percept.outcome}", flush=True)
        # In real time it stays for a restart. In lockstep nobody can restart without it.
        if now >= seconds or (client.lockstep and (percept.outcome != "undecided" or not percept.units)):
            return


def _main() -> None:
    arguments = _arguments()
    try:
        with Client(arguments.address, name="bdi", every=THINK_TICKS) as client:
            team = arguments.team or client.level.teams[0]
            client.claim(team, arguments.units, count=arguments.count, kind=arguments.kind)
            # Closing the game is the usual way to end.
            with contextlib.suppress(Disconnected, KeyboardInterrupt):
                _run(client, arguments.seconds)
    except (IronwillError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    _main()
