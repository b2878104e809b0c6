"""How a request is refused, and what the client is told when one fails."""

import math

from fracas.actors import log
from fracas.actors.messages import UNAVAILABLE, Refused
from fracas.net.wire.replies import Error
from fracas.net.wire.requests import Request
from fracas.store.query import StoreUnavailable

MAX_MESSAGE_LENGTH = 500
MAX_CONTENT_REPORT_LENGTH = 20_000


class RequestError(Exception):
    def __init__(self, code: str, message: str, retry_seconds: float | None = None) -> None:
        super().__init__(message)
        retry_ms = None if retry_seconds is None else math.ceil(retry_seconds * 1000)
        most = MAX_CONTENT_REPORT_LENGTH if code == "bad_content" else MAX_MESSAGE_LENGTH
        self.error = Error(code, message[:most], retry_ms)

    @classmethod
    def of(cls, refused: Refused) -> "RequestError":
        return cls(refused.code, refused.reason)


def error_reply(error: Exception, request: Request, player: str | None) -> Error:
    """The reply to a request whose handler raised. A bug is logged, and the client sees no more."""
    if isinstance(error, RequestError):
        return error.error
    if isinstance(error, StoreUnavailable):
        return Error(UNAVAILABLE.code, UNAVAILABLE.reason)
    log.error(
        "request failed", request=request.__struct_config__.tag, player=player, exc_info=error
    )
    return Error("internal", "the server's log says why")
