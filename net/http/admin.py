"""The admin port: the backend's requests as `POST /api/REQUEST`, the metrics and health checks."""

import asyncio
import logging
from codecs import BOM_UTF8
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from math import ceil

import msgspec
from aiohttp import web
from aiohttp.http import HttpProcessingError

from fracas.actors import log
from fracas.engine.errors import unknown
from fracas.net import handlers
from fracas.net.auth import Identity
from fracas.net.codec import CODECS
from fracas.net.errors import RequestError, error_reply
from fracas.net.http.openapi import REQUESTS, STATUSES, openapi_document
from fracas.net.http.routes import METHODS, Routes, is_private
from fracas.net.limits import SlidingWindow
from fracas.net.services import Caller, Services
from fracas.net.websocket.acceptor import Acceptor
from fracas.net.wire.codes import JSON
from fracas.net.wire.replies import Error, Reply

WRONG_KEYS_PER_MINUTE = 20
MAX_CONNECTIONS = 1000
# Longer than the minute for which load balancers keep an idle connection.
IDLE_SECONDS = 75
LAST_REPLIES_SECONDS = 1

# aiohttp logs a malformed request with the header at fault, which may hold the key.
_UNLOGGED = logging.Logger("fracas.admin")
_UNLOGGED.disabled = True


@asynccontextmanager
async def admin_port(
    services: Services, routes: Routes, host: str, port: int
) -> AsyncIterator[int]:
    """Listen for the length of the block, and give the port."""
    answer = _Api(services, routes).answer
    server = _Server(answer, keepalive_timeout=IDLE_SECONDS, logger=_UNLOGGED, access_log=None)
    acceptor = Acceptor(services.node.runtime.loop)
    try:
        yield await acceptor.open(server, host, port)
    finally:
        acceptor.close()
        server.pre_shutdown()
        await server.shutdown(LAST_REPLIES_SECONDS)


class _Server(web.Server):
    """Keeps a backend that leaks connections from taking the players' file descriptors."""

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        if len(self.connections) > MAX_CONNECTIONS:
            transport.close()


class _Api:
    def __init__(self, services: Services, routes: Routes) -> None:
        self._services = services
        self._routes = routes
        self._wrong_keys = SlidingWindow(WRONG_KEYS_PER_MINUTE, 60)
        self._document = openapi_document()

    async def answer(self, http: web.BaseRequest) -> web.Response:
        if http.path in ("/openapi.json", "/api/openapi.json"):
            return web.json_response(self._document)
        if http.method in METHODS and not http.path.startswith("/api/"):
            trusted = self._has_key(http) or is_private(http.headers, http.remote or "")
            report = self._routes.report(http.path, trusted)
            headers = {"Content-Type": report.headers["Content-Type"]}
            return web.Response(status=report.status_code, body=report.body, headers=headers)
        try:
            return await self._call(http)
        except RequestError as refusal:
            return _response(refusal.error)

    async def _call(self, http: web.BaseRequest) -> web.Response:
        if not self._has_key(http):
            raise self._refusal_of_key(http.remote or "")
        name, limits = http.path.removeprefix("/api/"), self._services.limits
        if name not in REQUESTS:
            raise RequestError("not_found", unknown("request", name, REQUESTS))
        if http.method != "POST":
            return _response(Error("bad_message", "use POST"), HTTPStatus.METHOD_NOT_ALLOWED)
        try:
            if http.headers.get("Expect", "").lower() == "100-continue":
                await http.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
                http.writer.output_size = 0
            async with asyncio.timeout(limits.hello_seconds):
                body = await http.clone(client_max_size=limits.max_message_bytes).read()
        except web.HTTPRequestEntityTooLarge:
            error = Error("bad_message", f"a body may have {limits.max_message_bytes} bytes")
            return _response(error, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        except (TimeoutError, HttpProcessingError, web.RequestPayloadError):
            raise RequestError("bad_message", "the body did not arrive whole") from None
        request = CODECS[JSON].request_of(REQUESTS[name], body.removeprefix(BOM_UTF8) or b"{}")
        try:
            reply = await handlers.serve(self._services, Caller(Identity(backend=True)), request)
        except Exception as error:
            reply = error_reply(error, request, None)
        return _response(reply)

    def _has_key(self, http: web.BaseRequest) -> bool:
        scheme, _, key = http.headers.get("Authorization", "").partition(" ")
        authenticator = self._services.authenticator
        return scheme.lower() == "bearer" and authenticator.is_backend_key(key.strip())

    def _refusal_of_key(self, address: str) -> RequestError:
        """The right key is never held up, so a stray script cannot lock the backend out."""
        runtime = self._services.node.runtime
        if wait := self._wrong_keys.wait([address], runtime.now()):
            runtime.metrics.drops.labels("rate_limited").inc()
            return RequestError("rate_limited", "too many requests with a wrong key", wait)
        self._wrong_keys.count([address], runtime.now())
        log.warning("wrong backend key", address=address)
        return RequestError("unauthorized", "send the backend key as `Authorization: Bearer KEY`")


def _response(reply: Reply, status: int = HTTPStatus.OK) -> web.Response:
    headers = {}
    if isinstance(reply, Error):
        if status == HTTPStatus.OK:
            status = STATUSES.get(reply.code, HTTPStatus.BAD_REQUEST)
        if reply.retry_ms:
            headers["Retry-After"] = str(ceil(reply.retry_ms / 1000))
    if status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    elif status == HTTPStatus.METHOD_NOT_ALLOWED:
        headers["Allow"] = "POST"
    body = msgspec.json.encode(reply)
    return web.Response(status=status, body=body, headers=headers, content_type="application/json")
