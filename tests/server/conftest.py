import pytest

from tests.rig import faulty_mode


@pytest.fixture
def serve_faulty(serve, tmp_path):
    return lambda **options: serve(env=faulty_mode.installed_in(tmp_path), **options)
