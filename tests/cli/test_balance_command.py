"""`fracas balance` as a designer runs it."""

import contextlib
import csv
import json
import os
import pty
import re
import shlex
import shutil
import signal
import subprocess
from html.parser import HTMLParser

import psutil
import pytest

from fracas.cli.main import app
from fracas.engine import offline
from fracas.engine.arena.mode import ArenaMode
from fracas.engine.balance import summary
from fracas.engine.content import load_content
from fracas.engine.duel.mode import DuelMode
from fracas.engine.errors import FracasError
from tests.rig.manual import ROOT, examples
from tests.rig.server import FRACAS, fracas

GIANT = '<img src=x>"[red]&lt;'
TUNED = "my content"


def output(*arguments, **options):
    done = fracas(*arguments, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def report_of(*arguments, **options):
    return json.loads(output("balance", *arguments, "--json", **options))


@pytest.fixture(scope="module")
def workdir(tmp_path_factory):
    """A folder in which `TUNED` has the first hero renamed, and made a giant."""
    folder = tmp_path_factory.mktemp("workdir")
    with (ArenaMode.content_folder / "heroes.csv").open() as file:
        heroes = list(csv.DictReader(file))
    heroes[0] |= {"name": GIANT, "pow": 2000, "lp": 9000}
    (folder / TUNED).mkdir()
    with (folder / TUNED / "heroes.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, heroes[0])
        writer.writeheader()
        writer.writerows(heroes)
    return folder


@pytest.fixture(scope="module")
def compared(workdir):
    return report_of(
        "arena", "--fights", 80, "--against", TUNED, "--html", "page.html", cwd=workdir
    )


def test_any_number_of_workers_gives_the_same_bytes(workdir):
    command = ("balance", "arena", "--fights", 25, "--against", TUNED, "--workers")
    assert output(*command, 1, cwd=workdir) == output(*command, 3, cwd=workdir)


def test_an_outlier_names_a_command_that_replays_it(workdir, compared):
    assert compared["outliers"] == []
    [outlier] = [each for each in compared["against"]["outliers"] if each["trait"] == "hero"]
    assert (outlier["name"], outlier["verdict"]) == (GIANT, "strong")
    replay = output(*shlex.split(outlier["replay"])[1:], "--json", cwd=workdir)
    start, *_, end = map(json.loads, replay.splitlines())
    assert end["seed"] == outlier["seed"]
    sides = [sheet["side"] for sheet in start["state"]["fighters"] if sheet["name"] == GIANT]
    assert sides == [end["winner"]]


def test_a_comparison_follows_a_change_to_the_element(compared):
    element = load_content(ArenaMode()).heroes[0].element
    changes = {change["name"]: change for change in compared["changes"]}
    assert changes[element]["difference"]["value"] > 0.1
    assert changes[GIANT]["share"] is None


def test_equal_content_shows_no_change():
    changes = report_of("duel", "--fights", 20, "--against", DuelMode.content_folder)["changes"]
    assert {(each["difference"]["value"], each["verdict"]) for each in changes} == {(0, None)}


def test_the_page_has_charts_fetches_nothing_and_keeps_names_as_text(workdir, compared):
    tags, attributes, texts = set(), set(), set()

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.add(tag)
            attributes.update(name for name, _ in attrs)

        def handle_data(self, data):
            texts.add(data)

    page = (workdir / "page.html").read_text(encoding="utf-8")
    Reader().feed(page)
    assert {"svg", "circle", "rect", "table"} <= tags
    assert not tags & {"img", "script", "link"}
    assert not attributes & {"src", "href"}
    assert "url(" not in page
    assert {GIANT, compared["against"]["outliers"][0]["replay"]} <= texts


@pytest.mark.parametrize(
    ("mode", "fights", "traits", "has_first_mover"),
    [
        ("duel", 20, {"class", "monster"}, False),
        ("army", 4, {"army", "unit", "spell"}, True),
        ("royale", 1, {"build"}, True),
    ],
)
def test_each_mode_is_reported_by_its_own_traits(mode, fights, traits, has_first_mover, tmp_path):
    report = report_of(mode, "--fights", fights, "--html", tmp_path / "page.html")
    assert report["fights"] == fights
    assert {row["trait"] for row in report["win_rates"]} == traits
    assert {cell["opponent_trait"] for cell in report["matchups"]} == traits
    assert (report["first_mover"] is not None) == has_first_mover


@pytest.fixture
def plugin(tmp_path):
    """An environment with the tutorial's mode plugged in, and a broken version of it."""
    (tmp_path / "plugin-1.dist-info").mkdir()
    (tmp_path / "plugin-1.dist-info/METADATA").write_text("Name: plugin\nVersion: 1\n")
    (tmp_path / "plugin-1.dist-info/entry_points.txt").write_text(
        "[fracas.modes]\nscuffle = scuffle:Scuffle\nbroken = broken:Broken\n"
    )
    (tmp_path / "broken.py").write_text(
        "from scuffle import Scuffle\n"
        "class Broken(Scuffle):\n"
        "    name = 'broken'\n"
        "    def autopilot(self, content, turn, dice): return 1 / 0\n"
    )
    return os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT / 'examples/scuffle'}"}


def test_a_plugged_in_mode_gets_a_report(plugin, tmp_path):
    # Every jab now fells the next in line, so the first to move strikes the third and last blow.
    (frail := tmp_path / "frail").mkdir()
    (frail / "scuffle.toml").write_text("life = 1")
    options = ("--fights", 100, "--content", frail, "--html", tmp_path / "page.html")
    table = output("balance", "scuffle", *options, env=plugin)
    assert "100 fights of 4 sides" in table
    assert "median 3, 80% in 3–3" in table
    assert "first mover (turn order) is too strong: 4.00" in table


def test_a_fight_that_raises_is_named(plugin):
    done = fracas("balance", "broken", "--workers", 1, "--seed", "x", env=plugin)
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    assert "seed 'x-1'" in line
    assert "ZeroDivisionError" in line


def test_an_endless_fight_is_cut_short(monkeypatch):
    monkeypatch.setattr(offline, "MAX_ACTIONS", 3)
    with pytest.raises(FracasError, match="not ended after 3 actions"):
        summary.summarize_fight(ArenaMode(), load_content(ArenaMode()), "1")


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--against=nowhere", "nowhere"),
        ("--seed=a\nb", "printable"),
        ("--html=nowhere/page.html", "cannot write"),
    ],
)
def test_a_mistake_is_refused_before_any_fight(option, cause):
    with pytest.raises(FracasError, match=cause):
        app(["balance", "arena", f"--fights={10**9}", option], standalone_mode=False)


@pytest.fixture
def long_run(tmp_path):
    """A run on a terminal, once its progress bar shows: it, its workers and what else it shows."""
    screen, terminal = pty.openpty()
    (tmp_path / "page.html").write_text("yesterday's")
    command = "balance arena --fights 1000000 --workers 2 --json --html page.html"
    run = subprocess.Popen(
        [FRACAS, *command.split()],
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm"},
        stdout=subprocess.PIPE,
        stderr=terminal,
        start_new_session=True,
    )
    os.close(terminal)

    def rest():
        """Returns only once no process holds the terminal."""
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        return shown.decode(errors="replace")

    try:
        shown = b""
        while shown.count(b"/1000000") < 3:
            shown += os.read(screen, 4096)
        yield run, psutil.Process(run.pid).children(recursive=True), rest
        assert (tmp_path / "page.html").read_text() == "yesterday's"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)
        run.communicate()
        os.close(screen)


def test_ctrl_c_ends_every_process_quietly(long_run):
    run, workers, rest = long_run
    assert len(workers) >= 2
    os.killpg(run.pid, signal.SIGINT)
    assert "Traceback" not in rest()
    assert (run.wait(), run.stdout.read()) == (130, b"")


def test_a_killed_worker_ends_the_run_with_a_cause(long_run):
    run, workers, rest = long_run
    workers[-1].kill()
    assert "fracas: a worker died" in rest()
    assert run.wait() == 1


def test_workers_do_not_outlive_a_killed_run(long_run):
    run, _, rest = long_run
    run.kill()
    assert "Traceback" not in rest()


def test_the_manuals_commands_run(workdir, tmp_path):
    shutil.copytree(workdir / TUNED, tmp_path / "mine")
    single, comparison = (
        output(*shlex.split(line)[1:], "--fights", 60, cwd=tmp_path)
        for line in examples("docs/balance.md", "console")[0].splitlines()
    )
    for table in (single, comparison):
        assert f"{GIANT} (hero) is too strong" in table
        assert "…" not in table
        assert max(map(len, table.partition("First mover")[0].splitlines())) <= 80
    assert "hero against hero" in single
    assert "only in B" in comparison


def test_the_manual_names_every_field_of_the_json(compared):
    def keys(value):
        if isinstance(value, dict):
            return set(value) | keys(list(value.values()))
        return set().union(*map(keys, value)) if isinstance(value, list) else set()

    reference = (ROOT / "docs/balance.md").read_text(encoding="utf-8").partition("## JSON")[2]
    assert keys(compared) - set(re.findall(r"\w+", reference)) == set()
