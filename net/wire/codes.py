"""The protocol's subprotocols and close codes."""

from enum import IntEnum

MSGPACK = "fracas.v1.msgpack"
JSON = "fracas.v1.json"


class Close(IntEnum):
    ABUSE = 1008
    TOO_BIG = 1009
    RESTARTING = 1012
    FULL = 1013
    TOO_SLOW = 4001
    SILENT = 4002
    REPLACED = 4003
    UNAUTHORIZED = 4004


FINAL = frozenset({Close.ABUSE, Close.TOO_BIG, Close.REPLACED, Close.UNAUTHORIZED})
"""After these a client must not reconnect by itself."""
