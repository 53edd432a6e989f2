"""The lab's commands, with their games played here or handed to a cluster."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from ._child import Child
from ._cluster import Workers

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["ablate", "compare", "tune"]


def compare(*arguments: str | os.PathLike[str], cluster: Client | Executor | None = None) -> dict[str, Any]:
    """Runs `ironwill compare` with these arguments, and returns its JSON.

    With a `cluster`, which is a Dask client or any `Executor`, the games are played there, and the answer is the same.
    Each worker needs this package and the same release of `ironwill`, from its wheel or on its PATH, but
    none of the files.

    If the program, a worker or the cluster fails, the other games are given up and `IronwillError` is raised.
    """
    return _run("compare", arguments, cluster)


def ablate(*arguments: str | os.PathLike[str], cluster: Client | Executor | None = None) -> dict[str, Any]:
    """The same for `ironwill ablate`."""
    return _run("ablate", arguments, cluster)


def tune(*arguments: str | os.PathLike[str], cluster: Client | Executor | None = None) -> dict[str, Any]:
    """The same for `ironwill tune`."""
    return _run("tune", arguments, cluster)


def tournament(*arguments: str | os.PathLike[str], cluster: Client | Executor | None = None) -> dict[str, Any]:
    """The same for `ironwill tournament`."""
    return _run("tournament", arguments, cluster)


def _run(
    command: str, arguments: tuple[str | os.PathLike[str], ...], cluster: Client | Executor | None
) -> dict[str, Any]:
    words = ["--json", *["--delegate"] * (cluster is not None)]
    words += [os.fspath(argument) for argument in arguments]
    with contextlib.ExitStack() as stack:
        workers = None if cluster is None else stack.enter_context(contextlib.closing(Workers(cluster)))
        lab = stack.enter_context(Child(command, words, stdin=subprocess.PIPE))
        result = _converse(lab, workers)
        lab.finish(None)
        if lab.process.returncode != 0 or result is None:
            raise lab.failure()
        lab.pass_on_warnings()
        return result


def _converse(lab: Child, workers: Workers | None) -> dict[str, Any] | None:
    """Has each batch played that the lab prints, until it prints its result. None if it ends without one."""
    questions, answers = lab.process.stdout, lab.process.stdin
    assert questions is not None
    assert answers is not None

    def check_that_it_runs() -> None:
        if lab.process.poll() is not None:
            raise lab.failure()

    for line in questions:
        if not line.endswith(b"\n"):
            return None
        message = _read_message(lab, line)
        if "batch" not in message and "waiting_for" not in message:
            return message
        if workers is None:
            raise lab.failure("has batches to hand out; give it a cluster in place of --delegate")
        if "batch" in message:
            workers.submit(line)
            continue
        lines = workers.answers(check_that_it_runs)
        try:
            answers.writelines(lines)
            answers.flush()
        except OSError:
            return None
    return None


def _read_message(lab: Child, line: bytes) -> dict[str, Any]:
    with contextlib.suppress(ValueError):
        if isinstance(message := json.loads(line), dict):
            return message
    raise lab.failure(f"printed {line[:80]!r} in place of its JSON")
