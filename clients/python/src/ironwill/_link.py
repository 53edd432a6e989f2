"""One connection: JSON lines out and in, with a deadline on every wait."""

import contextlib
import json
import os
import socket
import time
from collections import deque

from ._exceptions import Disconnected, IronwillError, Timeout
from ._messages import Json

_READ_BYTES = 1 << 16
# `default` lets NumPy's numbers through.
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=lambda number: number.tolist()).encode


def deadline_in(seconds: float | None) -> float | None:
    return None if seconds is None else time.monotonic() + seconds


class Link:
    def __init__(self, address: str, timeout: float | None) -> None:
        host, _, port = address.rpartition(":")
        if not port.isdecimal() or int(port) > 0xFFFF:
            raise ValueError(f"{address!r} is no address; write HOST:PORT, or a port of 127.0.0.1")
        try:
            self._socket = socket.create_connection((host.strip("[]") or "127.0.0.1", int(port)), timeout)
        except OSError as error:
            raise Disconnected(f"cannot connect to {address}: {error}") from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._address, self._timeout, self._owner = address, timeout, os.getpid()
        self._outbox: list[str] = []
        self._lines: deque[bytes] = deque()
        self._partial = b""

    def write(self, message: Json) -> None:
        """Holds the message until the next flush."""
        self._outbox.append(_encode(message) + "\n")

    def flush(self) -> None:
        data, self._outbox = "".join(self._outbox).encode(), []
        try:
            self._socket.settimeout(self._timeout)
            self._socket.sendall(data)
        except TimeoutError:
            # Half a line may have gone, so nothing after it would make sense.
            self.close()
            raise Timeout(f"{self._address} has read nothing for {self._timeout} s") from None
        except ConnectionError:
            # The server's last words, such as the outcome, are still to be read. The read after them raises.
            pass
        except OSError as error:
            raise Disconnected(f"cannot write to {self._address}: {error}") from error

    def read(self, deadline: float | None) -> Json | None:
        """The next message, or None at the deadline."""
        while not self._lines:
            left = None if deadline is None else deadline - time.monotonic()
            if left is not None and left <= 0:
                return None
            try:
                self._socket.settimeout(left)
                data = self._socket.recv(_READ_BYTES)
            except TimeoutError:
                return None
            except OSError as error:
                raise Disconnected(f"cannot read from {self._address}: {error}") from error
            if not data:
                raise Disconnected(f"{self._address} has closed the connection")
            *lines, self._partial = (self._partial + data).split(b"\n")
            self._lines.extend(lines)
        line = self._lines.popleft()
        try:
            message = json.loads(line)
        except ValueError:
            message = None
        if not isinstance(message, dict):
            raise IronwillError(f"{self._address} is no Ironwill server; it said {line[:80]!r}")
        return message

    def close(self) -> None:
        # A forked process may hold the socket too, and the server would then not see the client leave.
        if os.getpid() == self._owner:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
