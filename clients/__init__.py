"""The Python SDK, bots, the load tool and the terminal client."""

from fracas.clients.sdk.client import Client, connect
from fracas.clients.sdk.errors import Disconnected, ServerError, StreamError
from fracas.clients.sdk.fight import LiveFight, Moment, Prompt
from fracas.clients.sdk.link import LinkState
from fracas.engine import Clock, FracasError
from fracas.engine.scene import Scene
from fracas.net.wire.requests import Entrant

__all__ = [
    "Client",
    "Clock",
    "Disconnected",
    "Entrant",
    "FracasError",
    "LinkState",
    "LiveFight",
    "Moment",
    "Prompt",
    "Scene",
    "ServerError",
    "StreamError",
    "connect",
]
