"""The plain HTTP routes, on the gateway's port."""

from collections.abc import Callable, Container
from http import HTTPStatus

from prometheus_client import CollectorRegistry, generate_latest
from websockets.http11 import Request, Response

from fracas.net.http.page import Page
from fracas.net.http.responses import respond
from fracas.net.limits import address_in

PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8"
# HAProxy's health check sends OPTIONS unless it is told otherwise.
METHODS = "GET", "HEAD", "OPTIONS"
PROXY_HEADERS = "Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Proto", "X-Real-IP"


class Routes:
    def __init__(
        self,
        ready: Callable[[], bool],
        metrics: CollectorRegistry,
        page: Page,
        public_metrics: bool,
    ) -> None:
        self._ready = ready
        self._metrics = metrics
        self._page = page
        self._public_metrics = public_metrics

    def __call__(self, path: str, request: Request, peer: str) -> Response:
        if request.method in METHODS:
            response = self._page.get(path, request) or self.report(
                path, is_private(request.headers, peer)
            )
        else:
            response = respond(HTTPStatus.METHOD_NOT_ALLOWED, b"only GET, HEAD and OPTIONS\n")
        if request.method == "HEAD":
            response.body = b""
        elif request.method != "GET":
            response.headers["Allow"] = ", ".join(METHODS)
        return response

    def report(self, path: str, trusted: bool) -> Response:
        """The health checks and the metrics, which the admin port serves too."""
        match path:
            case "/healthz":
                return respond(HTTPStatus.OK, b"ok\n")
            case "/readyz" if self._ready():
                return respond(HTTPStatus.OK, b"ready\n")
            case "/readyz":
                return respond(HTTPStatus.SERVICE_UNAVAILABLE, b"not ready\n")
            case "/metrics" if self._public_metrics or trusted:
                return respond(HTTPStatus.OK, generate_latest(self._metrics), PROMETHEUS_TEXT)
            case "/metrics":
                return respond(HTTPStatus.FORBIDDEN, b"only directly, from a private address\n")
            case _:
                return respond(HTTPStatus.NOT_FOUND, b"not found\n")


def is_private(headers: Container[str], peer: str) -> bool:
    """A proxy's own address is private, whoever is behind it."""
    address, proxied = address_in(peer), any(name in headers for name in PROXY_HEADERS)
    return address is not None and not address.is_global and not proxied
