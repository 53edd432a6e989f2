"""Running `ironwill serve` as a child process."""

from __future__ import annotations

import json
import os
import threading
import weakref
from collections.abc import Iterable
from typing import Any

from ._child import Child
from ._exceptions import Timeout

_ANNOUNCEMENT = "listening on "
# What the program ends with at a second signal, as when `close` follows a Ctrl-C.
_INTERRUPTED = 130


class Server:
    """Serves `level`, a file or a built-in name, on a free port of 127.0.0.1 until its last client has left.

    `flags` are passed on to `ironwill serve`. `timeout` is how many seconds it may take to start, or to stop.
    """

    address: str

    def __init__(
        self, level: str | os.PathLike[str], *, lockstep: bool = False, flags: Iterable[str] = (), timeout: float = 60.0
    ) -> None:
        arguments = ["--listen", "0", "--once", "--json", *flags, *["--lockstep"] * lockstep, "--", os.fspath(level)]
        self._timeout, self._has_reported = timeout, False
        self._child = Child("serve", arguments)
        # It also runs if the owner forgets to close, or the interpreter exits.
        self._end = weakref.finalize(self, self._child.end, timeout)
        try:
            self.address = self._read_address()
            self._child.pass_on_warnings()
        except BaseException:
            self._end()
            raise

    def __enter__(self) -> Server:
        return self

    def __exit__(self, exception: type[BaseException] | None, *_: object) -> None:
        if exception is None:
            self.close()
        else:
            self._end()

    def close(self) -> None:
        """Stops the game, and waits for it to finish any `--record`. On Windows, call `report` first for that.

        It raises if the server has failed, as when it could not write that file, unless `report` has done so.
        """
        if not self._end.alive:
            return
        # Windows can only kill, so there the status says nothing of a server that was still running.
        has_status = os.name == "posix" or self._child.process.poll() is not None
        self._end()
        if has_status and not self._has_reported and self._child.process.returncode not in (None, 0, _INTERRUPTED):
            raise self._child.failure()

    def report(self) -> dict[str, Any]:
        """Waits for the game to stop, as it does once every client has left, and returns its `--json` report."""
        output = self._child.finish(self._timeout)
        if output is None:
            raise Timeout(f"the server did not stop within {self._timeout} s; close its clients first")
        self._has_reported = True
        if self._child.process.returncode != 0:
            raise self._child.failure()
        return dict(json.loads(output))

    def _read_address(self) -> str:
        process, is_late = self._child.process, threading.Event()
        assert process.stdout is not None

        def give_up() -> None:
            is_late.set()
            process.kill()

        # A read from a pipe has no timeout on every platform, but it ends with the process.
        timer = threading.Timer(self._timeout, give_up)
        timer.start()
        try:
            line = process.stdout.readline().decode(errors="replace")
            if line.startswith(_ANNOUNCEMENT):
                return line.removeprefix(_ANNOUNCEMENT).strip()
            self._child.finish(None)
        finally:
            timer.cancel()
        raise self._child.failure(f"did not start within {self._timeout} s" if is_late.is_set() else "did not start")
