"""The connection to a NATS that wants credentials."""

from urllib.parse import quote

import pytest

from fracas.actors.metrics import Metrics
from fracas.engine import FracasError
from fracas.net.cluster.link import open_link
from tests.rig.services import Nats

SECRET = "hunter2@/?#,%41"


class GuardedNats(Nats):
    def __init__(self, flags):
        super().__init__()
        self._flags = flags

    def command(self):
        return [*super().command(), *self._flags]


@pytest.mark.parametrize(
    ("flags", "user"), [(["--user=ann", f"--pass={SECRET}"], "ann:"), ([f"--auth={SECRET}"], "")]
)
async def test_a_secret_is_percent_decoded_and_never_quoted(flags, user):
    with GuardedNats(flags) as nats:
        url = nats.url.replace("//", f"//{user}{quote(SECRET, safe='')}@")
        async with open_link(url, Metrics()) as link:
            assert await link.answers(30)
        with pytest.raises(FracasError, match="Authorization") as refusal:
            async with open_link(url.replace("@", "x@"), Metrics()):
                pass
        assert "hunter2" not in str(refusal.value)
