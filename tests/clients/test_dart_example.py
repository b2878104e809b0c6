"""The guide's client for other engines."""

import shlex
import subprocess

import pytest

from tests.rig.manual import ROOT, examples
from tests.rig.needs import program
from tests.rig.services import free_port

_, SOURCE, _ = shlex.split(examples("docs/other-engines.md", "console")[0])


@pytest.mark.parametrize("cause", ["cannot reach", "is not a ws:// URL"])
def test_it_names_what_is_wrong_with_an_address(cause):
    address = f"127.0.0.1:{free_port()}/ws"
    url = f"ws://{address}" if cause == "cannot reach" else address
    command = [program("dart"), SOURCE, url]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=150)
    [complaint] = done.stderr.splitlines()
    assert cause in complaint
    assert done.returncode == 1
