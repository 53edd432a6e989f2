"""The program `ironwill` as a child process, which says why it failed and does not outlive its owner."""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from typing import IO

from ._exceptions import IronwillError
from ._program import find_program

_SHELL = "/bin/sh"
# The program takes a first signal as a request to finish its files, and at a second removes them and leaves.
_WATCHDOG = 'read line; kill "$1" && sleep 2 && kill "$1"'
_SECONDS_TO_LEAVE = 1.0

# The writing ends of the watchdogs' pipes. The system closes them however this process ends.
_lifelines: set[int] = set()


def _drop_lifelines() -> None:
    while _lifelines:
        os.close(_lifelines.pop())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_drop_lifelines)


class Child:
    """Runs `ironwill COMMAND ARGUMENTS`, with its output in a pipe."""

    def __init__(self, command: str, arguments: Iterable[str], *, stdin: int | IO[bytes] = subprocess.DEVNULL) -> None:
        program = find_program()
        self._command, self._owner = command, os.getpid()
        self._said = ""
        self._output: bytes | None = None
        with contextlib.ExitStack() as stack:
            # A file, since a pipe that nobody reads would fill and stall the program.
            self._stderr = stack.enter_context(tempfile.TemporaryFile("a+b"))
            try:
                self.process = subprocess.Popen(
                    [program, command, *arguments], stdin=stdin, stdout=subprocess.PIPE, stderr=self._stderr
                )
                stack.callback(self._reap)
                _watch(self.process.pid, stack)
            except OSError as error:
                raise IronwillError(f"{program} cannot be started: {error}") from error
            self._resources = stack.pop_all()

    def __enter__(self) -> Child:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def finish(self, timeout: float | None) -> bytes | None:
        """Waits for it to stop, and returns the rest of its output. None if it still runs after `timeout`."""
        if self._output is None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._output, _ = self.process.communicate(timeout=timeout)
        return self._output

    def end(self, patience: float = 0.5) -> None:
        """Stops it, and gives it `patience` seconds to finish its files.

        It takes signals to do that. To close its input is not enough, since a forked process may hold that open too.
        """
        # A forked worker that exits must not end its parent's child.
        if os.getpid() != self._owner or self._stderr.closed:
            return
        with self._resources:
            for seconds in patience, _SECONDS_TO_LEAVE:
                self.process.terminate()
                if self.finish(seconds) is not None:
                    break

    def failure(self, what: str = "failed") -> IronwillError:
        """The error to raise, with what it said and how it ended."""
        status, said = self.process.poll(), self._read_stderr()
        if status is not None and status < 0:
            said = f"it was ended by signal {-status}\n{said}".strip()
        elif status is not None and not said:
            said = f"it ended with status {status}, and said nothing"
        return IronwillError(f"ironwill {self._command} {what}" + (f": {said}" if said else ""))

    def pass_on_warnings(self) -> None:
        if said := self._read_stderr():
            print(said, file=sys.stderr)

    def _read_stderr(self) -> str:
        if not self._stderr.closed:
            self._stderr.seek(0)
            self._said = self._stderr.read().decode(errors="replace").strip()
        return self._said

    def _reap(self) -> None:
        with contextlib.suppress(OSError), self.process:
            self.process.kill()
        self.process.wait()
        self._output = self._output or b""
        self._read_stderr()


def _watch(pid: int, stack: contextlib.ExitStack) -> None:
    """Until `stack` is closed, has a shell end process `pid` if this one is killed, and so cannot do that itself."""
    if not os.path.exists(_SHELL):
        return
    reader, lifeline = os.pipe()
    _lifelines.add(lifeline)
    stack.callback(os.close, lifeline)
    stack.callback(_lifelines.discard, lifeline)
    with open(reader, "rb") as stdin:
        watchdog = subprocess.Popen(
            [_SHELL, "-c", _WATCHDOG, "watchdog", str(pid)],
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.defpath},
            start_new_session=True,
        )
    stack.callback(watchdog.wait)
    stack.callback(watchdog.kill)
