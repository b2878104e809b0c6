import json
import subprocess
import sys
import uuid

import pytest

from fracas.cli.main import main
from tests.released.frozen import unzipped
from tests.rig.services import find


@pytest.fixture
def sqlite_db(tmp_path):
    file = tmp_path / "released.db"
    file.write_bytes(unzipped("sqlite.db"))
    return str(file)


@pytest.fixture
def postgres_db(postgres):
    name = f"released_{uuid.uuid4().hex}"
    url = f"{postgres.url.rpartition('/')[0]}/{name}"
    psql = [find("psql"), "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"]
    subprocess.run([*psql, f"--command=CREATE DATABASE {name}", postgres.url], check=True)
    subprocess.run([*psql, url], input=unzipped("postgres.sql"), check=True)
    return url


@pytest.fixture
def json_from(monkeypatch, capsys):
    """Runs `fracas … --json` in this process, which is much quicker, and parses each line."""

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["fracas", *map(str, arguments), "--json"])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr()
        assert not ending.value.code, printed.err
        return [json.loads(line) for line in printed.out.splitlines()]

    return run
