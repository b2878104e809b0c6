"""A plain HTTP response, after which the connection closes."""

from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Response

PLAIN_TEXT = "text/plain; charset=utf-8"


def respond(status: HTTPStatus, body: bytes, content_type: str = PLAIN_TEXT) -> Response:
    headers = Headers(
        {
            "Connection": "close",
            "Content-Length": str(len(body)),
            "Content-Type": content_type,
            "X-Content-Type-Options": "nosniff",
        }
    )
    return Response(status.value, status.phrase, headers, body)
