"""The plain HTTP routes, on the gateway's port."""

from collections.abc import Callable
from http import HTTPStatus

from prometheus_client import CollectorRegistry, generate_latest
from websockets.http11 import Request, Response

from fracas.net.http.page import Page
from fracas.net.http.responses import respond

PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8"


class Routes:
    def __init__(self, ready: Callable[[], bool], metrics: CollectorRegistry, page: Page) -> None:
        self._ready = ready
        self._metrics = metrics
        self._page = page

    def __call__(self, path: str, request: Request) -> Response:
        if request.method not in ("GET", "HEAD"):
            response = respond(HTTPStatus.METHOD_NOT_ALLOWED, b"only GET and HEAD\n")
            response.headers["Allow"] = "GET, HEAD"
            return response
        response = self._page.get(path, request) or self._get(path)
        if request.method == "HEAD":
            response.body = b""
        return response

    def _get(self, path: str) -> Response:
        match path:
            case "/healthz":
                return respond(HTTPStatus.OK, b"ok\n")
            case "/readyz" if self._ready():
                return respond(HTTPStatus.OK, b"ready\n")
            case "/readyz":
                return respond(HTTPStatus.SERVICE_UNAVAILABLE, b"not ready\n")
            case "/metrics":
                return respond(HTTPStatus.OK, generate_latest(self._metrics), PROMETHEUS_TEXT)
            case _:
                return respond(HTTPStatus.NOT_FOUND, b"not found\n")
