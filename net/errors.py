"""How a request's handler says no."""

import math

from fracas.actors.messages import Refused
from fracas.net.wire.replies import Error

MAX_MESSAGE_LENGTH = 500


class RequestError(Exception):
    def __init__(self, code: str, message: str, retry_seconds: float | None = None) -> None:
        super().__init__(message)
        retry_ms = None if retry_seconds is None else math.ceil(retry_seconds * 1000)
        self.error = Error(code, message[:MAX_MESSAGE_LENGTH], retry_ms)

    @classmethod
    def of(cls, refused: Refused) -> "RequestError":
        return cls(refused.code, refused.reason)
