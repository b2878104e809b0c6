import json
import re
import shlex
import subprocess

import msgspec
import pytest

from fracas.engine import FracasError
from fracas.engine.content import load_content
from fracas.engine.content.grid import MAX_COLUMNS, MAX_ROWS
from fracas.engine.content.source import MAX_FILE_BYTES
from fracas.engine.content.workbook import MAX_CELLS, MAX_UNPACKED_BYTES
from fracas.engine.errors import ContentWarning
from tests.engine.content.samples import HEROES, MODES, fracas, problems_in, saved, workbook, xlsx
from tests.rig.manual import ROOT, examples
from tests.rig.server import FRACAS

ARENA = MODES["arena"]
PAGE = "docs/content.md"


def shipped(mode, name):
    return (MODES[mode].content_folder / name).read_text("utf-8")


def test_a_folder_overrides_only_the_files_and_settings_that_it_holds(tmp_path):
    saved(tmp_path / "heroes.csv", HEROES)
    saved(tmp_path / "arena.toml", 'defense_stacking = "Additive"')
    for other in ("README.txt", "~$heroes.xlsx", "._heroes.csv", "heroes.csv.bak", "arena.html"):
        saved(tmp_path / other, "")
    understood = json.loads(fracas("content", "check", tmp_path, "--json"))
    whole = {name: msgspec.structs.asdict(load_content(mode)) for name, mode in MODES.items()}
    defaults = json.loads(msgspec.json.encode(whole))
    assert [hero["name"] for hero in understood["arena"].pop("heroes")] == ["Ash", "Écume", "Clay"]
    del defaults["arena"]["heroes"]
    defaults["arena"]["defense_stacking"] = "additive"
    assert understood == defaults


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("heros.csv", "unknown file 'heros.csv': did you mean 'heroes.csv'?"),
        ("heroes.ods", "save it as .xlsx or .csv, and keep this one in another folder"),
        ("heroes.cvs", "did you mean 'heroes.csv'?"),
        ("arena.toml.txt", "did you mean 'arena.toml'?"),
        ("dual.toml", "did you mean 'duel.toml'?"),
    ],
)
def test_a_misnamed_file_is_a_problem(tmp_path, name, problem):
    saved(tmp_path / name, HEROES)
    assert problems_in(tmp_path, [ARENA])[0].endswith(problem)


def test_two_files_for_one_table_are_a_problem(tmp_path):
    saved(tmp_path / "heroes.csv", HEROES)
    saved(tmp_path / "heroes.xlsx", xlsx(workbook()))
    assert problems_in(tmp_path) == ["heroes.xlsx: heroes.csv is here too: keep only one of them"]


@pytest.mark.parametrize(
    ("name", "warning"),
    [
        ("arena.yaml", "as arena.toml would be"),
        ("a.md", "holds none"),
        ("arena.toml", "no setting"),
    ],
)
def test_the_defaults_never_apply_in_silence_for_a_file_that_does_nothing(tmp_path, name, warning):
    saved(tmp_path / name, "")
    with pytest.warns(ContentWarning) as told:
        assert load_content(ARENA, tmp_path) == load_content(ARENA)
    assert warning in str(told[0].message)


def test_a_missing_folder(tmp_path):
    with pytest.raises(FracasError, match="no content folder"):
        load_content(ARENA, tmp_path / "nowhere")
    saved(tmp_path / "heroes.csv", HEROES)
    with pytest.raises(FracasError, match="is a file: give the folder"):
        load_content(ARENA, tmp_path / "heroes.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_settings_in_any_encoding_under_any_name(tmp_path, encoding, line_end):
    text = re.sub(
        '(?m)^name = "[^"]+"', 'name\u00a0= "Maître"', shipped("duel", "duel.toml"), count=1
    )
    file = saved(tmp_path / "draft.toml", text.replace("\n", line_end).encode(encoding))
    expected = json.loads(msgspec.json.encode(load_content(MODES["duel"])))
    expected["classes"][0]["name"] = "Maître"
    assert json.loads(fracas("content", "check", file, "--json")) == expected


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("arena", "max_turn = 5", ": unknown setting 'max_turn': did you mean 'max_turns'?"),
        (
            "arena",
            "max_turns = 0",
            ", max_turns: expected a whole number from 1 up to 10000, not 0",
        ),
        (
            "arena",
            'max_turns = "5"',
            ", max_turns: expected a whole number from 1 up to 10000, not '5': write it without",
        ),
        ("arena", "max_turns = 1.000", ", max_turns: expected a whole number"),
        ("arena", "\nmax_turns = 1,000", "line 2, column 14: Expected newline"),
        ("arena", "defense_stacking = “additive”", "write straight quotes"),
        ("arena", "heroes = []", "heroes belong in heroes.csv"),
        ("arena", "a = " + "[" * 9999, "nested too deeply"),
        ("arena", "a" + ".a" * 9999 + " = 1", "nested too deeply"),
        ("arena", "max_turns = " + "9" * 9999, "this is not TOML"),
        ("royale", 'default_build = "Big One"', "'Big One' must be up to 24 small letters"),
        ("royale", "chests = [1]", ", chests: expected a list of 2 values"),
        (
            "royale",
            "[chest_kinds.wood_chest]\nodds = 1",
            "wood_chest > life_percent: it is missing",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_setting_names_its_place_and_cause(tmp_path, name, text, problem):
    saved(tmp_path / f"{name}.toml", text)
    (told,) = problems_in(tmp_path, [MODES[name]])
    assert told.startswith(f"{name}.toml")
    assert problem in told


def test_all_problems_come_at_once_and_none_is_an_echo_of_another(tmp_path):
    saved(tmp_path / "hero.csv", "")
    units = shipped("army", "units.csv").replace("Lich,6", "Lich,5")
    saved(tmp_path / "units.csv", "Title\n\n" + units.replace("Peasant,1", "Peasant,one"))
    saved(tmp_path / "royale.toml", "max_rounds = 0\nchests = [3, 1]")
    duel = shipped("duel", "duel.toml").replace('"heal", strength', '"hael", strenght', 1)
    saved(tmp_path / "duel.toml", duel)
    lich = 3 + [line.split(",")[0] for line in units.splitlines()].index("Lich")
    assert [problem.split(":")[0] for problem in problems_in(tmp_path)] == [
        "hero.csv",
        "units.csv, row 4, column level",
        f"units.csv, row {lich}, column level",
        "duel.toml, classes > 1 (Brawler) > moves > 4 (Second Wind) > type",
        "duel.toml, classes > 1 (Brawler) > moves > 4 (Second Wind)",
        "royale.toml, max_rounds",
        "royale.toml, chests",
    ]


def test_one_file_is_checked_with_the_files_beside_it(tmp_path):
    file = saved(tmp_path / "army.toml", shipped("army", "army.toml").replace("Lich", "Wraith"))
    with pytest.raises(FracasError, match="unknown unit 'Wraith'"):
        fracas("content", "check", file)
    saved(tmp_path / "units.csv", shipped("army", "units.csv").replace("Lich", "Wraith"))
    assert fracas("content", "check", file).endswith("No problems in this file.\n")


def test_a_server_does_not_start_on_bad_content_and_tells_what_the_manual_shows(tmp_path):
    (tmp_path / "my-game").mkdir()
    saved(tmp_path / "my-game/heroes.csv", examples(PAGE, "csv")[1])
    saved(tmp_path / "my-game/army.toml", "max_round = 20")
    command = [FRACAS, "serve", "--port=0", "--content=my-game"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", examples(PAGE, "text")[0])
    assert not (tmp_path / "fracas.db").exists()


async def test_a_server_plays_a_workbook_and_logs_what_it_skips(serve, dial, tmp_path):
    saved(tmp_path / "heroes.xlsx", xlsx(workbook(HEROES.replace("\n", ",Notes\n"))))
    server = serve(content=tmp_path)
    catalog = (await (await dial(server)).ask("catalog", mode="arena"))["catalog"]
    assert [hero["name"] for hero in catalog["heroes"]] == ["Ash", "Écume", "Clay"]
    assert "'Notes' is no column" in json.loads(server.log_file.read_text().split("\n")[0])["event"]


def test_the_manuals_commands_table_and_limits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export, check, simulate, _serve = examples(PAGE, "sh")[0].splitlines()
    fracas(*shlex.split(export, comments=True)[1:])
    saved(tmp_path / "my-game/heroes.csv", examples(PAGE, "csv")[0])
    shown = fracas(*shlex.split(check, comments=True)[1:])
    assert re.search(r"Écume +water +280 +1200 +0 +10 +900 +holy, defense +turncoat", shown)
    assert "Écume" in fracas(*shlex.split(simulate, comments=True)[1:])
    limits = (ROOT / PAGE).read_text("utf-8").partition("## Limits")[2]
    for size in (MAX_FILE_BYTES, MAX_UNPACKED_BYTES):
        assert f"{size // 2**20} MiB" in limits
    for count in (MAX_ROWS, MAX_COLUMNS, MAX_CELLS):
        assert f" {count:,} " in limits
