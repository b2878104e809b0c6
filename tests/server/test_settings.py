"""One declaration gives a setting its flag, its variable, its keyword and its bounds."""

import math
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from fracas.cli.main import app
from fracas.engine import FracasError
from fracas.server import process, serve
from fracas.server.settings import Settings, declared
from tests.rig.manual import ROOT


def flag_of(setting):
    return "--" + setting.name.replace("_", "-")


@pytest.fixture
def command(monkeypatch):
    """Runs `fracas serve` up to its settings, and returns them or the complaint."""

    def run(*flags, **env):
        given = []
        monkeypatch.setattr(process, "run", given.append)
        result = CliRunner().invoke(app, ["serve", *flags], env=env, standalone_mode=False)
        return Settings.checked(**given[0]) if given else result.exception.format_message()

    return run


def test_the_command_has_the_structs_defaults(command):
    assert vars(command()) == vars(Settings())


def test_a_flag_overrides_a_variable(command):
    settings = command("--port=1", "--no-guests", FRACAS_PORT="2", FRACAS_LOG_LEVEL="DEBUG")
    assert (settings.port, settings.guests, settings.log_level) == (1, False, "debug")


def test_flags_and_keywords_have_the_same_bounds(command):
    bounded = [setting for setting in declared() if setting.flag.min is not None]
    assert len(bounded) > 20
    for setting in bounded:
        for bound, step in ((setting.flag.min, -1), (setting.flag.max, 1)):
            if bound is not None:
                assert getattr(Settings.checked(**{setting.name: bound}), setting.name) == bound
                for wrong in (bound + step, math.nan):
                    assert flag_of(setting) in command(f"{flag_of(setting)}={wrong}")
                    with pytest.raises(FracasError, match=f"^{setting.name}"):
                        serve(**{setting.name: wrong})


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"turn_second": 1}, "did you mean 'turn_seconds'"),
        ({"port": "80"}, "port: Expected `int`, got `str`"),
        ({"guests": "no"}, "guests: Expected `bool`"),
        ({"content": 7}, "content: "),
        ({"log_level": "loud"}, "log_level: .*'loud'"),
        ({"trusted_proxies": "nonsense"}, "trusted-proxies: 'nonsense'"),
    ],
)
def test_a_wrong_keyword_is_named(keywords, cause):
    with pytest.raises(FracasError, match=cause):
        serve(**keywords)


def test_no_secret_is_shown():
    assert "hunter2" not in repr(Settings(db="hunter2", bus="hunter2", jwt_key="hunter2"))
    with pytest.raises(FracasError, match="backend_key") as refusal:
        serve(backend_key={"hunter2"})
    assert "hunter2" not in str(refusal.value)


def test_the_manual_gives_each_setting_with_its_default():
    page = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`--.*?) \|(.*?)\|", page, re.MULTILINE)
    defaults = {flag: cell for flags, cell in rows for flag in re.findall(r"`(--[a-z-]+)", flags)}
    assert {f for f in defaults if not f.startswith("--no-")} == set(map(flag_of, declared()))
    for setting in declared():
        default = setting.default
        if isinstance(default, bool):
            default = "on" if default else "off"
        if default not in (None, ""):
            words = re.sub(r"`|,|;", "", defaults[flag_of(setting)]).split()
            assert str(default) in words, setting.name


def test_other_commands_start_without_the_servers_libraries():
    script = "import sys, fracas.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "fracas.server.settings" in loaded
    assert {"jwt", "prometheus_client", "structlog", "uvloop"}.isdisjoint(loaded)
