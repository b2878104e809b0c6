import json
import unicodedata

import pytest

from fracas.engine.content import load_content
from fracas.engine.content.grid import MAX_ROWS
from fracas.engine.content.source import MAX_FILE_BYTES
from fracas.engine.errors import ContentWarning
from tests.engine.content.samples import HEROES, MODES, UNDERSTOOD, fracas, problems_in, saved

FRENCH = """\
Héros, saison 2;;;;;;;;
;;;;;;;;
 Skill ;Nom;Élément;POW;DEF;Leth;crtr (%);LP;Buffs
Attack;Ash;Feu;100,00;1\u00a0500;0;50%;500;

attack;Écume;EAU;1,1E+02;0;0;7 %;12 500,0;"Holy; Défense"
holy; Clay ;Terre;120;0;0;0,00%;500;
;;;;;;;;
""".replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("heroes.csv", HEROES),
        ("heroes.csv", FRENCH.encode("cp1252")),
        ("Heroes.CSV", FRENCH.encode("utf-8-sig")),
        ("heroes.txt", HEROES.replace(",", "\t").encode("utf-16")),
        ("heroes.tsv", HEROES.replace(",", "\t").encode("utf-16-be")),
        ("heroes.csv", HEROES.encode("utf-32")),
        ("heroes.csv", unicodedata.normalize("NFD", HEROES).replace("\n", "\r")),
        ("heroes.csv", "sep=;\n" + HEROES.replace(",", ";").replace("\n", ";\n")),
        ("heroes (copy 2).csv", FRENCH),
        ("units-of-mine", HEROES),
        ("heroes.csv", HEROES.replace(",,", ",-,") + "-,-,\u2013\n"),
        ("heroes.csv", HEROES.replace("1500", '"1,500"').replace("12500", "12.500")),
    ],
    ids=lambda value: value if "\n" not in str(value) and len(value) < 30 else "",
)
def test_every_form_gives_the_same_rows(tmp_path, name, data):
    output = fracas("content", "check", saved(tmp_path / name, data), "--json")
    assert output == json.dumps(UNDERSTOOD, separators=(",", ":")) + "\n"


def test_units_as_a_french_spreadsheet_saves_them(tmp_path):
    text = """Name;Level;Strength;Hit Points;Initiative;Price;Magic immune;Spells
        Seer;6;1;2 000;3;4;VRAI;Chain lightning, Heal inner_fire
        Oaf;1;1;2;3;4;;"""
    with pytest.warns(ContentWarning, match=r"army\.toml, armies > .* unknown unit"):
        seer, oaf = json.loads(fracas("content", "check", saved(tmp_path / "u", text), "--json"))
    assert (seer["hit_points"], seer["magic_immune"]) == (2000, True)
    assert seer["spells"] == ["chain_lightning", "heal", "inner_fire"]
    assert (oaf["magic_immune"], oaf["spells"]) == (False, [])


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("water", "watter", "row 3, column element: unknown value 'watter': did you mean 'water'?"),
        ("earth", "Tere", "row 4, column element: unknown value 'Tere': did you mean 'terre'?"),
        (
            "holy def",
            "holly def",
            "row 3, column buffs: unknown value 'holly': did you mean 'holy'",
        ),
        ("120", '"1,000"', "row 4, column pow: '1,000' could be 1000 or 1:"),
        ("120", "-", "row 4, column pow: the cell is empty"),
        ("120", "1.000", "row 4, column pow: '1.000' could be 1000 or 1:"),
        ("120", "12 0", "row 4, column pow: expected a whole number from 0 up to 1000000000"),
        ("120", "12.5", "row 4, column pow: expected a whole number"),
        ("120", "10²", "row 4, column pow: expected a whole number"),
        ("120", "-1", "row 4, column pow: expected a whole number from 0"),
        ("120", "NaN", "row 4, column pow: expected a whole number"),
        ("120", "=60*2", "row 4, column pow: expected a whole number"),
        ("120", "", "row 4, column pow: the cell is empty"),
        ("120", "12%", "row 4, column pow: '12%' is a percentage"),
        (",50,", ",0.5,", "not '0.5': did you mean 50%?"),
        (",50,", ",101%,", "row 2, column crtr: expected a whole number from 0 up to 100, not 101"),
        ("Clay", "#REF!", "row 4, column name: #REF! is a spreadsheet's error"),
        ("Clay", " ASH", "row 4, column name: 'ASH' is already taken, in row 2"),
        ("Clay", "C\x1b[2J", r"row 4, column name: 'C\x1b[2J' holds a line break or another"),
        ("Clay", "C" * 41, "row 4, column name: too many characters: 41, where the limit is 40"),
        ("120", "1,200", "row 4: the header has 9 cells, but this row ('Clay') has 10"),
        (",,holy", "", "this row ('Clay') has 7"),
        ("Clay", '"Clay', "row 4: a quotation mark is unmatched"),
        (
            "defense,leth",
            "defence,leth",
            "row 1, column D: unknown column 'defence': did you mean 'defense'",
        ),
        ("name,", "Flint,fire,1,1,1,1,1,,holy\nname,", "row 1: it is above the header"),
        ("Clay,earth,120,0,0,0,500,,holy", "", "heroes.csv: a team needs 3 heroes"),
    ],
)
def test_a_mistake_is_one_problem_with_its_place_and_cause(tmp_path, old, new, problem):
    saved(tmp_path / "heroes.csv", HEROES.replace(old, new))
    (told,) = problems_in(tmp_path, [MODES["arena"]])
    assert told.startswith("heroes.csv")
    assert problem in told


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        ("", "it is empty"),
        (HEROES.partition("\n")[2].replace("defense", "holy"), "no row names the columns"),
        (HEROES.replace("leth", "DEF"), "row 1, column E: two columns are named 'defense'"),
        (HEROES.replace("leth", ""), "row 2, column E: '0' is under no heading"),
        (HEROES.encode("utf-16")[:-1], "is not UTF-16, as the rest is"),
        *(
            (HEROES.encode() + f"{name},fire,1,1,1,1,1,,holy".encode(page), "line 3 is UTF-8, and")
            for name, page in [("Señor", "cp1252"), ("Żółw", "cp1250"), ("Волна", "cp1251")]
        ),
        (HEROES.replace("Écume", "Renée").encode("mac-roman"), "an old Mac's accent"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "it is not text"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old .xls, or has a password"),
        (b" " * (MAX_FILE_BYTES + 1), "over the limit of 4 MiB"),
        (HEROES + "x\n" * MAX_ROWS, "row 10001: over the limit of 10000 rows"),
        (
            HEROES + "".join(f"{n},fire,1,1,1,1,1,,holy\n" for n in range(998)),
            "too many rows: 1001",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_file_that_cannot_serve_says_why(tmp_path, data, problem):
    saved(tmp_path / "heroes.csv", data)
    assert problem in "\n".join(problems_in(tmp_path, [MODES["arena"]]))


def heroes_in(folder, data):
    saved(folder / "heroes.csv", data)
    return load_content(MODES["arena"], folder).heroes


@pytest.mark.parametrize(
    ("name", "page"),
    [("Żółta Łania", 1250), ("Волна", 1251), ("Fée", 1252), ("I\u015f\u0131k Şövalyesi", 1254)],
)
def test_names_are_read_in_the_code_page_that_they_were_saved_in(tmp_path, name, page):
    file = saved(tmp_path / "heroes.csv", HEROES.replace("Écume", name).encode(f"cp{page}"))
    shown = fracas("content", "check", file)
    assert name in shown
    assert f"as heroes.csv, in Windows-{page}" in shown


def test_an_accent_far_down_a_file_is_read(tmp_path):
    assert heroes_in(tmp_path, "\n" * 300_000 + HEROES)[1].name == "Écume"


@pytest.mark.parametrize(
    ("other", "typed", "meant"),
    [
        ("1,500", "2,000", 2000),
        ("1.500", "2.000", 2000),
        ("1500,00", "2.000", 2000),
        ("1500,00", "2,000", 2),
        ("1,500,000", "2.000", 2),
    ],
)
def test_the_files_other_numbers_settle_a_round_thousand(tmp_path, other, typed, meant):
    text = HEROES.replace(",", ";").replace("1500", other).replace("120", typed)
    assert heroes_in(tmp_path, text)[2].pow == meant


def test_numbers_that_disagree_settle_nothing(tmp_path):
    text = HEROES.replace("1500", '"1,500"').replace("12500", "12.500").replace("120", "2.000")
    saved(tmp_path / "heroes.csv", text)
    assert "could be 2000 or 2" in problems_in(tmp_path)[0]


@pytest.mark.parametrize(
    "row", ["Total,,330,1500,0,57,13500,,", ",SUM:,=SUM(C2:C4)", "Average,-,1.5"]
)
def test_a_row_of_totals_is_skipped_aloud(tmp_path, row):
    with pytest.warns(ContentWarning, match="row 5: a row of totals is not read"):
        heroes = heroes_in(tmp_path, HEROES.replace("Clay", "Total") + row)
    assert [hero.name for hero in heroes] == ["Ash", "Écume", "Total"]


def test_only_a_column_whose_cells_may_be_empty_may_be_left_out(tmp_path):
    text = HEROES.replace("buffs,", "").replace(",,", ",").replace("holy defense,", "")
    assert [hero.buffs for hero in heroes_in(tmp_path, text)] == [(), (), ()]
    saved(tmp_path / "heroes.csv", "\n".join(line.rpartition(",")[0] for line in text.split()))
    assert problems_in(tmp_path) == ["heroes.csv, row 1: the column 'skill' is missing"]


def test_a_report_has_a_line_for_each_cause_and_not_for_each_row(tmp_path):
    rows = "".join(f"H{n},Steel,1,x{n},1,1,1,holy\n" for n in range(900))
    saved(tmp_path / "heroes.csv", "name,element,HP,def,leth,crtr,atk,skill\n" + rows)
    hp, atk, steel, *values, rest = problems_in(tmp_path)
    assert hp.endswith("unknown column 'HP': did you mean 'lp'?")
    assert atk.endswith("unknown column 'atk': did you mean 'pow'?")
    assert "'Steel': choose from " in steel
    assert steel.endswith("(in 900 rows: 2, 3, 4, 5, 6, …)")
    assert len(values) == 5
    assert "column defense: the same with other values, in 895 rows: 7, 8, 9, 10, 11, …" in rest


def test_a_column_of_the_designers_own_is_skipped_aloud(tmp_path):
    saved(tmp_path / "heroes.csv", HEROES.replace("\n", ",Notes\n"))
    with pytest.warns(ContentWarning, match="row 1, column J: 'Notes' is no column of heroes"):
        assert len(load_content(MODES["arena"], tmp_path).heroes) == 3
