"""What a call can raise."""


class IronwillError(Exception):
    """The base of this package's exceptions."""


class Refused(IronwillError):
    """The server answered a request with an error."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"


class ClaimLost(IronwillError):
    """The server has taken the client's units back. The client can claim again."""


class Disconnected(IronwillError, ConnectionError):
    """The server cannot be reached, or has closed the connection."""


class Timeout(IronwillError, TimeoutError):
    """The server did not answer in time."""
