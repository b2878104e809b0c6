"""What load balancers, scrapers and orchestrators ask of a server."""

import asyncio
from types import SimpleNamespace

import pytest
from prometheus_client import CollectorRegistry
from typer.testing import CliRunner
from websockets.datastructures import Headers
from websockets.http11 import Request

from fracas import server as embedded
from fracas.cli.main import app
from fracas.net.http.routes import Routes
from fracas.server import process
from tests.rig.wire import eventually, first_prompted, pair_up


async def fetch(server, request):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(f"{request}\r\n\r\n".encode())
    response = await reader.read()
    writer.close()
    return response.decode()


@pytest.mark.parametrize(
    ("peer", "status"),
    [
        *((peer, 200) for peer in ("127.0.0.1", "::1", "10.1.2.3", "100.64.0.1", "fd00::1")),
        ("::ffff:192.168.0.1", 200),
        *((peer, 403) for peer in ("11.1.2.3", "::ffff:11.1.2.3", "2600::1", "")),
    ],
)
def test_metrics_are_for_private_addresses(peer, status):
    no_page = SimpleNamespace(get=lambda path, request: None)
    routes = Routes(lambda: True, CollectorRegistry(), no_page, public_metrics=False)
    assert routes("/metrics", Request("/metrics", Headers()), peer).status_code == status


@pytest.mark.parametrize("public", [False, True])
async def test_metrics_do_not_pass_through_a_proxy_unless_they_are_public(public):
    async with embedded.serve(port=0, db=":memory:", modes="duel", public_metrics=public) as server:
        assert "fracas_ready" in await fetch(server, "GET /metrics HTTP/1.1")
        for header in ("x-forwarded-for: 10.0.0.1", "Forwarded: for=10.0.0.1", "X-Real-IP: ::1"):
            response = await fetch(server, f"GET /metrics HTTP/1.1\r\n{header}")
            assert ("fracas_ready" in response) is public


async def test_haproxys_check_gets_the_same_status_as_a_get():
    async with embedded.serve(port=0, db=":memory:", modes="duel") as server:
        for path in ("/readyz", "/healthz", "/"):
            assert (await fetch(server, f"OPTIONS {path} HTTP/1.0")).startswith("HTTP/1.1 200")
        assert (await fetch(server, "DELETE /readyz HTTP/1.1")).startswith("HTTP/1.1 405")
        server.gateway.stopping = True
        assert (await fetch(server, "OPTIONS /readyz HTTP/1.0")).startswith("HTTP/1.1 503")


async def test_after_sigterm_a_server_is_unready_and_still_serves(serve, dial):
    server = serve(stop_delay_seconds=600, modes="arena")
    server.process.terminate()
    await eventually(lambda: server.logged("stopping"))
    assert (server.get("/readyz")[0], server.get("/healthz")[0]) == (503, 200)
    assert server.metric("fracas_ready") == 0
    _, players = await pair_up(dial, server)
    player, prompt, _ = await first_prompted(players)
    assert (await player.answer(prompt))["type"] == "ack"
    assert server.stop() == 0
    assert await player.closed() == 1012


async def test_a_client_that_has_just_gone_does_not_fail_the_stop(dial):
    async with embedded.serve(port=0, db=":memory:", modes="duel") as server:
        client = await dial(server)
        client.cut()
        await asyncio.sleep(0)
        server.gateway.send_all_away()
    assert not server.gateway.connections


def test_the_variables_of_a_kubernetes_service_are_no_settings(monkeypatch):
    given = []
    monkeypatch.setattr(process, "run", given.append)
    for name in ("FRACAS_PORT", "FRACAS_ADMIN_PORT", "FRACAS_PORT_80_TCP"):
        monkeypatch.setenv(name, "tcp://10.96.0.11:80")
    assert CliRunner().invoke(app, ["serve"]).exit_code == 0
    assert given[0]["port"] == 8765
