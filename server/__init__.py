"""A whole server: `serve` runs one inside your program, and `fracas serve` is built on it."""

from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any

from fracas.server.settings import Settings

if TYPE_CHECKING:
    from fracas.server.wiring import Server

__all__ = ["serve"]


def serve(**flags: Any) -> AbstractAsyncContextManager["Server"]:
    """Run a server in the current event loop for the length of an `async with` block.

    The keywords are the flags of `fracas serve`, and the environment is not read. Raises
    `FracasError` for a bad setting, or for a database or a port that cannot be used.
    """
    # Imported here, so that commands can read the settings without the server's libraries.
    from fracas.server.wiring import listening

    return listening(Settings.checked(**flags))
