"""The lab's commands, with their games played here or handed to a cluster."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import Executor, Future
from typing import IO, TYPE_CHECKING, Any

from ._exceptions import IronwillError

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["ablate", "compare", "tune"]


def compare(*arguments: str | os.PathLike[str], cluster: Client | Executor | None = None) -> dict[str, Any]:
    """Runs `ironwill compare` with these arguments, and returns its JSON.

    With a `cluster`, which is a Dask client or any `Executor`, the games are played there, and the answer is the same.
    Each worker needs the same release of `ironwill` on its PATH and this package, but none of the files.
    """
    return _run("compare", arguments, cluster)


def ablate(*arguments: str | os.PathLike[str], cluster: Client | Executor | None = None) -> dict[str, Any]:
    """The same for `ironwill ablate`."""
    return _run("ablate", arguments, cluster)


def tune(*arguments: str | os.PathLike[str], cluster: Client | Executor | None = None) -> dict[str, Any]:
    """The same for `ironwill tune`."""
    return _run("tune", arguments, cluster)


def _program() -> str:
    program = shutil.which("ironwill")
    if program is None:
        raise IronwillError("the program ironwill is not on the PATH")
    return program


def _play(batch: bytes) -> bytes:
    """Runs on a worker. It takes one core, since the cluster decides how many run at once."""
    played = subprocess.run([_program(), "batch", "--threads", "1"], input=batch, capture_output=True, check=False)
    if played.returncode != 0:
        raise IronwillError(f"ironwill batch failed: {played.stderr.decode(errors='replace').strip()}")
    return played.stdout


def _run(
    command: str, arguments: tuple[str | os.PathLike[str], ...], cluster: Client | Executor | None
) -> dict[str, Any]:
    words = [_program(), command, "--json", *["--delegate"] * (cluster is not None)]
    words += [os.fspath(argument) for argument in arguments]
    # A file, since a pipe that nobody reads would fill and stall the lab.
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors) as process:
            assert process.stdin is not None
            assert process.stdout is not None
            answer = _converse(process.stdout, process.stdin, _executor(cluster))
        if process.returncode != 0 or answer is None:
            errors.seek(0)
            raise IronwillError(f"ironwill {command} failed: {errors.read().decode(errors='replace').strip()}")
        return answer


def _executor(cluster: Client | Executor | None) -> Executor | None:
    if cluster is None or isinstance(cluster, Executor):
        return cluster
    # Otherwise Dask would hash each batch to look for an earlier result.
    executor: Executor = cluster.get_executor(pure=False)  # type: ignore[no-untyped-call]
    return executor


def _converse(questions: IO[bytes], answers: IO[bytes], executor: Executor | None) -> dict[str, Any] | None:
    """Has each batch played that the lab prints, until it prints its result."""
    waiting: list[Future[bytes]] = []
    try:
        for line in questions:
            message: dict[str, Any] = json.loads(line)
            if "batch" in message and executor is not None:
                waiting.append(executor.submit(_play, line))
            elif "waiting_for" in message:
                answers.writelines(future.result() for future in waiting)
                answers.flush()
                waiting.clear()
            else:
                return message
        return None
    finally:
        for future in waiting:
            future.cancel()
