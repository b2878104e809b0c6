import pytest

from fracas.actors.runtime import Runtime
from tests.rig.memory_link import MemoryLink


@pytest.fixture
def link():
    return MemoryLink()


@pytest.fixture
async def runtime():
    runtime = Runtime()
    yield runtime
    runtime.stop()
    assert not next(iter(runtime.metrics.failures.collect())).samples
