import gc
import itertools
import os
import random
import signal
from contextlib import AsyncExitStack

import pytest
import structlog
from hypothesis import HealthCheck, settings

import fracas.server
from fracas.actors import rulebooks
from tests.rig.server import Server
from tests.rig.services import Postgres
from tests.rig.wire import MSGPACK, Wire

pytest_plugins = ["tests.rig.no_skips_in_ci"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would every program that a test sends one.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Tests start Fracas hundreds of times, and compiling it anew would be a third of each start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_finish():
    """Otherwise every full garbage collection would visit all the modules and all the tests."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def standard_logging():
    """`capture_logs` leaves structlog configured, which would keep later lines from `caplog`."""
    structlog.reset_defaults()


@pytest.fixture
def serve(tmp_path):
    """Starts processes. A traceback in a log fails the test, unless it expects `tracebacks`."""
    started = []
    numbers = itertools.count(1)

    def start(tracebacks=False, **options):
        name = f"server-{next(numbers)}"
        server = Server(tmp_path / name, **{"seed": name} | options)
        started.append((server, tracebacks))
        return server.start()

    yield start
    for server, _ in started:
        server.kill()
    for server, tracebacks in started:
        log = server.log_file.read_text()
        assert tracebacks or "Traceback" not in log, log


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
async def serve_here(monkeypatch, caplog):
    """Starts servers in the test's own loop, which is far quicker. A traceback fails the test."""
    seeds = random.Random("here")
    monkeypatch.setattr(rulebooks, "new_seed", lambda: seeds.randbytes(16).hex())
    defaults = {"port": 0, "db": ":memory:", "pace_ms": 0, "stop_delay_seconds": 0}
    async with AsyncExitStack() as stack:
        yield lambda **flags: stack.enter_async_context(fracas.server.serve(**defaults | flags))
    assert not [each.exc_info for each in caplog.get_records("call") if each.exc_info]


@pytest.fixture
async def here(serve_here):
    return await serve_here()


@pytest.fixture
async def dial():
    """Opens bare connections, which say hello with the given fields unless told to be `silent`."""
    opened = []

    async def open_one(server, subprotocol=MSGPACK, silent=False, options=None, **hello):
        wire = await Wire.open(server, subprotocol, **(options or {}))
        opened.append(wire)
        return wire if silent else await wire.hello(**hello)

    yield open_one
    for wire in opened:
        wire.cut()


@pytest.fixture
async def receiver():
    # Imported here, because aiohttp takes a while to load.
    from tests.rig.receiver import receiving

    async with receiving() as receiver:
        yield receiver


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as service:
        yield service


@pytest.fixture(params=["sqlite", "postgres"])
def postgres_if_wanted(request):
    return request.getfixturevalue("postgres") if request.param == "postgres" else None
