"""The HTTP API, as a backend calls it."""

from contextlib import asynccontextmanager

import aiohttp

from fracas.server import serve
from tests.rig.backend import BACKEND_KEY, KEYS

BEARER = {"Authorization": f"Bearer {BACKEND_KEY}"}


@asynccontextmanager
async def with_api(**flags):
    """A server in this process."""
    defaults = {"port": 0, "admin_port": 0, "db": ":memory:", "modes": "duel", "pace_ms": 0}
    async with serve(**defaults | KEYS | flags) as server:
        yield server


def admin_url(server):
    return getattr(server, "admin_url", None) or server.logged("admin port open")[-1]["url"]


async def fetch(server, path, method="POST", headers=BEARER, **options):
    """The response, with its body read."""
    async with aiohttp.request(method, admin_url(server) + path, headers=headers, **options) as got:
        await got.text()
        return got


async def call(server, request, status=200, **fields):
    response = await fetch(server, f"/api/{request}", json=fields)
    reply = await response.json()
    assert response.status == status, reply
    return reply
