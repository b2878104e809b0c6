import pytest

from tests.rig.cluster import Cluster
from tests.rig.services import Nats


@pytest.fixture
def nats():
    with Nats() as service:
        yield service


@pytest.fixture
async def cluster(tmp_path, postgres, nats):
    """With no nodes yet."""
    db = await postgres.new_database()
    with Cluster(tmp_path, db, nats.url, lease_seconds=2, turn_seconds=600) as nodes:
        yield nodes
    assert nodes.tracebacks() == []
