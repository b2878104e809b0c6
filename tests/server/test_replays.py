"""Replay files: exported, carried elsewhere, and altered."""

import gzip
import json
import tracemalloc
from base64 import encodebytes
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fracas.clients import connect
from fracas.engine import FracasError
from fracas.engine.registry import installed_modes
from fracas.store import replay
from tests.rig.server import Server, fracas


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """An arena's file, whose server is gone."""
    folder = tmp_path_factory.mktemp("replay")
    server = Server(folder).start()
    try:
        fight = fracas("bot", "arena", "--versus=bots", "--url", server.url).stdout.split()[0]
        fracas("replay", fight, "--url", server.url, "--export", folder / "fight.replay")
    finally:
        server.kill()
    return (folder / "fight.replay").read_bytes()


def resealed(file, edit):
    """An edit by someone who also mends the checksum."""
    lines = [json.loads(line) for line in gzip.decompress(file).splitlines()[:-1]]
    edit(lines)
    body = "\n".join(map(json.dumps, lines)).encode()
    return b'%s\n{"sha256":"%s"}\n' % (body, sha256(body).hexdigest().encode())


def whole(file):
    header, steps = replay.from_file(file)
    return header, list(steps)


def verifies(file):
    header, steps = replay.from_file(file)
    return replay.first_mismatch(installed_modes()[header.setup.mode], header, steps) is None


@pytest.mark.parametrize("mode", installed_modes())
async def test_every_modes_replay_verifies_with_no_server(serve, mode, tmp_path):
    server = serve()
    async with connect(server.url, name="李小龍") as client:
        fight = await client.play(mode, versus="bots")
        await fight.autopilot(True)
        await fight.finished()
        file = await client.export(fight.id)
    server.kill()
    assert len(file) < 200_000
    (tmp_path / "fight.replay").write_bytes(file)
    run = fracas("replay", "fight.replay", "--verify", cwd=tmp_path)
    assert (run.returncode, run.stdout[:9], run.stderr) == (0, "verified:", "")


def test_unzipping_and_saving_it_again_is_no_alteration(exported):
    text = gzip.decompress(exported).decode()
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert verifies((text.replace("\n", "\r\n") + "\r\n").encode(encoding))
    assert verifies(resealed(exported, lambda lines: None))
    assert verifies(encodebytes(exported))


@given(st.booleans(), st.floats(0, 1), st.integers(1, 255), st.booleans())
def test_any_changed_byte_or_cut_is_reported(exported, zipped, where, flip, cut):
    data = bytearray(exported if zipped else gzip.decompress(exported).strip())
    place = int(where * (len(data) - 1))
    if cut:
        del data[place:]
    else:
        data[place] ^= flip
    try:
        read = whole(bytes(data))
    except FracasError as error:
        read = str(error)
    # Gzip's header and padding, and the kind of line end, hold nothing of the fight.
    assert read == whole(exported) or "altered" in read


EDITS = {
    "seed": lambda lines: lines[0]["setup"].update(seed="0" * 32),
    "name": lambda lines: lines[0]["setup"]["seats"][0].update(name="Eve"),
    "rated": lambda lines: lines[0]["setup"].update(rated=True),
    "seats": lambda lines: lines[0]["setup"].update(seats=[]),
    "team": lambda lines: lines[0]["setup"]["seats"][0]["loadout"]["heroes"].reverse(),
    "content": lambda lines: lines[0].update(content=None),
    "action": lambda lines: lines[2]["command"].update(action={"type": "cheat"}),
    "winner": lambda lines: lines[-1]["events"][-1].update(winner=7),
    "event dropped": lambda lines: lines[2]["events"].pop(),
    "start dropped": lambda lines: lines.pop(1),
    "step dropped": lambda lines: lines.pop(3),
    "step repeated": lambda lines: lines.insert(3, lines[3]),
    "end repeated": lambda lines: lines.append(lines[-1]),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_that_mends_the_checksum_fails_the_rerun(exported, edit):
    assert not verifies(resealed(exported, edit))


def test_each_verdict_is_one_line_and_fails_the_command(exported, tmp_path):
    file = tmp_path / "fight.replay"
    for data, verdict in [
        (exported[:-9], "altered"),
        (resealed(exported, list.pop), "altered"),
        (resealed(exported, lambda lines: lines[3].clear()), "altered"),
        (resealed(exported, EDITS["winner"]), "mismatch"),
        (
            resealed(exported, lambda lines: lines[0]["setup"].update(rules_version=99)),
            "unsupported",
        ),
    ]:
        file.write_bytes(data)
        run = fracas("replay", file, "--verify", "--json")
        assert (run.returncode, json.loads(run.stdout)["verdict"]) == (1, verdict)
        assert (run.stderr.count("\n"), verdict in run.stderr) == (1, True)
    with pytest.raises(FracasError, match="format 2"):
        replay.from_file(resealed(exported, lambda lines: lines[0].update(version=2)))


@pytest.mark.parametrize(
    ("filler", "cause"),
    [
        (b"\r", "over 1,000,000 lines"),
        (b"{},", "line 1 of the replay is over 8 MiB"),
        (b" " * 2**16 + b"\n", "unpacks to over 256 MiB"),
    ],
    ids=["line ends", "one line", "spaces"],
)
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(filler, cause):
    megabyte = gzip.compress(filler * (2**20 // len(filler)))
    with pytest.raises(FracasError, match=cause):
        replay.from_file(megabyte * 300)


def test_only_one_step_at_a_time_is_in_memory(exported):
    def pad(lines):
        lines[2:2] = [lines[2] | {"events": [{}] * 5000}] * 100

    file = gzip.compress(resealed(exported, pad))
    tracemalloc.start()
    try:
        events = sum(len(step.events) for step in replay.from_file(file)[1])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    # Together, the empty events would take 36 MB.
    assert (events > 500_000, peak < 4_000_000) == (True, True)
