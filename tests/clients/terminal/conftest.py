import pytest


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    """No test touches the user's own guests, or inherits its colours."""
    monkeypatch.setenv("FRACAS_CONFIG", str(tmp_path / "config"))
    for name in ("FRACAS_TOKEN", "FRACAS_URL", "FORCE_COLOR", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "config"
