"""Running `ironwill serve` as a child process."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Iterable
from typing import IO, Any

from ._exceptions import IronwillError, Timeout

_ANNOUNCEMENT = "listening on "


class Server:
    """Serves `level`, a file or a built-in name, on a free port of 127.0.0.1 until its last client has left.

    `flags` are passed on to `ironwill serve`. `timeout` is how many seconds it may take to start, or to stop.
    """

    address: str

    def __init__(
        self, level: str | os.PathLike[str], *, lockstep: bool = False, flags: Iterable[str] = (), timeout: float = 60.0
    ) -> None:
        program = shutil.which("ironwill")
        if program is None:
            raise IronwillError("the program ironwill is not on the PATH")
        command = [program, "serve", "--listen", "0", "--once", "--json", *flags]
        command += ["--lockstep"] * lockstep + ["--", os.fspath(level)]
        self._timeout = timeout
        # A file, since a pipe that nobody reads would fill and stall the game.
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=self._stderr)
        # It also runs if the owner forgets to close, or the interpreter exits.
        self._end = weakref.finalize(self, _end, self._process, self._stderr, os.getpid(), timeout)
        try:
            self.address = self._read_address()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Server:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops the game, and waits for it to finish any `--record`. On Windows, call `report` first for that."""
        self._end()

    def report(self) -> dict[str, Any]:
        """Waits for the game to stop, as it does once every client has left, and returns its `--json` report."""
        try:
            output, _ = self._process.communicate(timeout=self._timeout)
        except subprocess.TimeoutExpired:
            raise Timeout(f"the server did not stop within {self._timeout} s; close its clients first") from None
        if self._process.returncode != 0:
            raise self._failure("failed")
        return dict(json.loads(output))

    def _read_address(self) -> str:
        assert self._process.stdout is not None
        # A read from a pipe has no timeout on every platform, but it ends with the process.
        watchdog = threading.Timer(self._timeout, self._process.kill)
        watchdog.start()
        try:
            line = self._process.stdout.readline().decode(errors="replace")
            if line.startswith(_ANNOUNCEMENT):
                return line.removeprefix(_ANNOUNCEMENT).strip()
            self._process.wait()
        finally:
            watchdog.cancel()
        raise self._failure("did not start")

    def _failure(self, what: str) -> IronwillError:
        self._stderr.seek(0)
        why = self._stderr.read().decode(errors="replace").strip() or f"it said nothing in {self._timeout} s"
        return IronwillError(f"ironwill serve {what}: {why}")


def _end(process: subprocess.Popen[bytes], stderr: IO[bytes], owner: int, timeout: float) -> None:
    # A forked worker that exits must not end its parent's game.
    if os.getpid() == owner:
        with contextlib.closing(stderr), process:
            try:
                if process.poll() is None:
                    process.terminate()
                    # Reading its report keeps a long one from filling the pipe.
                    process.communicate(timeout=timeout)
            except subprocess.TimeoutExpired:
                process.kill()
