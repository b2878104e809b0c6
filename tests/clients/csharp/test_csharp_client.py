"""The C# client, built for .NET Standard 2.1 and run on .NET. Checks.cs has the assertions."""

import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fracas.net.wire.csharp import source
from tests.rig import tandem
from tests.rig.manual import ROOT
from tests.rig.server import Server

PACKAGE = ROOT / "clients/csharp"
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("csharp")
    server = Server(folder, tandem.installed_in(folder), seed="csharp").start()
    yield server
    server.kill()


def test_the_messages_have_not_drifted():
    committed = (PACKAGE / "Runtime/Protocol.generated.cs").read_text("utf-8")
    assert committed == source() + "\n", "run `make protocol`"


def test_each_file_has_the_meta_file_without_which_unity_ignores_it():
    listed = subprocess.check_output(["git", "ls-files"], cwd=PACKAGE, text=True).split()
    metas = {name for name in listed if name.endswith(".meta")}
    assert metas == {f"{name}.meta" for name in {"Runtime", *listed} - metas}
    assert len({(PACKAGE / name).read_text().split()[3] for name in metas}) == len(metas)


@pytest.mark.slow
def test_against_a_server(csharp, server):
    for check in ("room", "teams", "refusals", "manual"):
        output = subprocess.check_output([*csharp, check, server.url], text=True, timeout=50)
    assert "fight_ended" in output


@pytest.mark.slow
def test_a_ticket_and_a_fight_outlive_the_server(csharp, server):
    with subprocess.Popen([*csharp, "ticket", server.url], **PIPES) as check:
        try:
            assert check.stdout.readline() == "queued\n"
            server.kill()
            server.start()
            check.communicate("\n", timeout=60)
        finally:
            check.kill()
    assert check.returncode == 0


@pytest.mark.slow
def test_json_comes_back_as_it_was(csharp):
    words = st.text() | st.sampled_from(["item", "type", "root", " ", "a b", "1", "<&>", "\r\n"])
    numbers = st.integers(-(2**53), 2**53) | st.floats(allow_nan=False, allow_infinity=False)
    values = st.recursive(
        st.none() | st.booleans() | numbers | words,
        lambda inner: st.lists(inner) | st.dictionaries(words, inner),
        max_leaves=8,
    )
    with subprocess.Popen([*csharp, "json"], **PIPES) as echo:

        @given(values, st.booleans())
        def check(value, escaped):
            print(json.dumps({"value": value}, ensure_ascii=escaped), file=echo.stdin, flush=True)
            assert json.loads(echo.stdout.readline(), parse_int=float) == {"value": value}

        check()
