import pytest

from tests.rig import brittle


@pytest.fixture
def serve_brittle(serve, tmp_path):
    return lambda **options: serve(env=brittle.installed_in(tmp_path), **options)
