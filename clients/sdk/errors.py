"""How a call to the SDK fails."""

from fracas.engine import FracasError


class ServerError(FracasError):
    """The server refused a request. `code` is the protocol's, such as `illegal` or `full`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{printable(message)} ({printable(code)})")
        self.code = code
        self.message = message


class Disconnected(FracasError):
    """The server cannot be reached, and the client will not try again."""

    def __init__(self, message: str, close_code: int | None = None) -> None:
        super().__init__(printable(message))
        self.close_code = close_code


class StreamError(FracasError):
    """What the server sent cannot be followed: a gap, a repeat or an unreadable message."""


def printable(text: str) -> str:
    """Replace control characters with spaces, so that text is safe to print in a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
