import pytest

from tests.net.net_rig import open_services


@pytest.fixture
async def services():
    async with open_services() as services:
        yield services


@pytest.fixture
def bus(services):
    return services.node.bus
