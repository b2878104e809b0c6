"""The admin port: its key, its errors, its limits and its OpenAPI document."""

import asyncio
import json
import logging
from urllib.parse import urlsplit

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from fracas.engine import FracasError
from fracas.net.handlers import FOR_BACKEND
from fracas.net.http.admin import WRONG_KEYS_PER_MINUTE
from tests.rig.admin import BEARER, call, fetch, with_api
from tests.rig.backend import BACKEND_KEY

ADA_AND_BO = [{"player": "ada", "name": "Ada"}, {"player": "bo", "name": "Bo"}]
FINAL = {"key": "final", "mode": "duel", "players": ADA_AND_BO}


@pytest.fixture
async def api():
    async with with_api() as server:
        yield server


async def raw(server, request):
    """The status that these very bytes get."""
    reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(server.admin_url).port)
    writer.write(request)
    line = await reader.readline()
    writer.close()
    return int(line.split()[1])


async def test_http_and_the_socket_give_the_same_answers(api, dial):
    backend = await dial(api, token=BACKEND_KEY)
    for request, status, fields in [
        ("start_fight", 200, FINAL),
        ("results", 200, {"limit": 3.0, "cursor": ""}),
        ("leaderboard", 200, {"mode": "duel"}),
        ("start_fight", 400, FINAL | {"key": "2", "players": ADA_AND_BO[:1] * 2}),
        ("start_fight", 404, FINAL | {"key": "3", "mode": "dual"}),
        ("erase", 400, {}),
        ("history", 400, {}),
        ("results", 409, {"cursor": "9"}),
    ]:
        over_socket = await backend.ask(request, **fields)
        del over_socket["re"]
        assert await call(api, request, status, **fields) == over_socket


async def test_a_bad_request_is_told_its_fault(api):
    for path, options, status, cause in [
        ("/api/result5", {}, 404, "did you mean 'result"),
        ("/api/queue", {"json": {"mode": "duel"}}, 404, "queue"),
        ("/api/results", {"method": "GET"}, 405, "POST"),
        ("/api/results", {"data": b"cursor=1"}, 400, "JSON is malformed"),
        ("/api/results", {"data": b"[1]"}, 400, "Expected `object`"),
        ("/api/results", {"data": b'{"cursor": "\xff"}'}, 400, "cannot read the message"),
        # This is too deep for Python 3.11, and cut short for 3.14, which reads deeper.
        ("/api/results", {"data": b"[" * 16_000}, 400, "cannot read the message"),
        ("/api/results", {"json": {"type": "erase", "player": "ada"}}, 400, "type"),
        ("/api/results", {"data": b" " * 16_385}, 413, "16384 bytes"),
        ("/api/results", {"data": b" " * 16_385, "chunked": True}, 413, "16384 bytes"),
    ]:
        response = await fetch(api, path, **options)
        assert response.status == status
        assert cause in (await response.json())["message"]
    for options in [{}, {"data": "{}\r\n".encode("utf-8-sig")}, {"json": {}, "expect100": True}]:
        assert (await fetch(api, "/api/results", **options)).status == 200


async def test_wrong_keys_are_limited_and_no_key_is_logged(api, caplog):
    caplog.set_level(logging.DEBUG)
    head = b"POST /api/results HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer "
    assert await raw(api, head + BACKEND_KEY.encode() + b"\r\r\n\r\n") == 400
    assert await raw(api, head + b"\xff\r\n\r\n") == 401
    wrong = [{}, {"Authorization": f"Bearer {BACKEND_KEY}!"}, {"Authorization": BACKEND_KEY}]
    for number in range(1, WRONG_KEYS_PER_MINUTE):
        response = await fetch(api, f"/api/results?key={BACKEND_KEY}", headers=wrong[number % 3])
        assert (response.status, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    response = await fetch(api, "/api/results", headers={})
    assert (response.status, (await response.json())["code"]) == (429, "rate_limited")
    assert 0 < int(response.headers["Retry-After"]) <= 60
    await call(api, "results")
    assert "wrong backend key" in caplog.text
    assert "backend." not in caplog.text


async def test_connections_are_limited_and_those_that_stall_are_closed(monkeypatch):
    monkeypatch.setattr("fracas.net.http.admin.MAX_CONNECTIONS", 2)
    health = b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n"

    async def send(server, request):
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(server.admin_url).port)
        writer.write(request)
        return await asyncio.wait_for(reader.readline(), 30), writer

    async with with_api() as server:
        tries = [await send(server, request) for request in (health, health, b"")]
        assert [line for line, _ in tries] == [b"HTTP/1.1 200 OK\r\n"] * 2 + [b""]
    monkeypatch.setattr("fracas.net.http.admin.IDLE_SECONDS", 0.1)
    async with with_api() as server:
        tries.append(await send(server, health[:-2]))
        assert tries[-1][0] == b""
    for _, writer in tries:
        writer.close()


async def test_metrics_and_health_need_no_key_unless_proxied(api):
    proxied = {"X-Forwarded-For": "10.0.0.1"}
    for path, headers, status in [
        ("/healthz", proxied, 200),
        ("/readyz", proxied, 200),
        ("/metrics", proxied, 403),
        ("/metrics", proxied | BEARER, 200),
        ("/metrics", {}, 200),
    ]:
        response = await fetch(api, path, "GET", headers)
        assert response.status == status
    assert "fracas_ready 1" in await response.text()


async def test_the_port_is_loopback_and_off_without_a_key(api):
    assert api.admin_url.startswith("http://127.0.0.1:")
    taken = urlsplit(api.admin_url).port
    async with with_api(backend_key=None, admin_port=taken) as keyless:
        assert keyless.admin_url is None
    with pytest.raises(FracasError, match=f"cannot listen on 127.0.0.1:{taken}"):
        async with with_api(admin_port=taken):
            pass


async def test_the_openapi_document_describes_what_is_sent(api):
    document = json.loads(await (await fetch(api, "/openapi.json", "GET", {})).text())
    validate(document)
    assert {f"/api/{kind.__struct_config__.tag}" for kind in FOR_BACKEND} < set(document["paths"])

    def fits(value, part):
        schema = part["content"]["application/json"]["schema"]
        return Draft202012Validator(document | schema).is_valid(value)

    operation = document["paths"]["/api/start_fight"]["post"]
    assert fits(FINAL, operation["requestBody"])
    assert not fits({"key": "k"}, operation["requestBody"])
    assert fits(await call(api, "start_fight", **FINAL), operation["responses"]["200"])
    assert fits(await call(api, "start_fight", 400), operation["responses"]["default"])
