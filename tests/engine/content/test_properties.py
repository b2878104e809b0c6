import csv
import io
import warnings
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import inspect

from fracas.engine import Column, FracasError
from fracas.engine.content import load_content
from fracas.engine.content.cells import CellError, read_cell, written_cell
from fracas.engine.errors import ContentWarning
from tests.engine.content.samples import HEROES, MODES, saved, workbook, xlsx

ARENA = MODES["arena"]
FRENCH = {"fire": "Feu", "water": "Eau", "earth": "Terre"}
BUFFS = st.sampled_from(["attack", "defense", "holy", "turncoat"])
STATS = st.integers(1, 10**9)
ROSTERS = st.lists(
    st.fixed_dictionaries(
        {
            "name": st.text('abÉœ€",;|', min_size=1, max_size=3),
            "element": st.sampled_from(list(FRENCH)),
            **dict.fromkeys(("pow", "defense", "leth", "lp"), STATS),
            "crtr": st.integers(0, 100),
            "buffs": st.lists(BUFFS, max_size=3).map(tuple),
            "skill": BUFFS,
        }
    ),
    min_size=3,
    max_size=4,
    unique_by=lambda hero: hero["name"],
)


def typed(column, value, dice):
    """One of the ways in which someone might type it."""
    if isinstance(value, int):
        text = f"{value:,}".replace(",", dice.choice(["", " ", "\u00a0"]))
        text += dice.choice(["", "", ",0", ".00"])
        return text + dice.choice(["", "%", " %"]) if column == "crtr" else text
    if column == "buffs":
        return dice.choice([" ", ", ", ";"]).join(value)
    if column == "element":
        value = dice.choice([value, FRENCH[value]])
    return value if column == "name" else dice.choice([value, value.upper(), f" {value} "])


@settings(max_examples=120)
@given(ROSTERS, st.randoms(use_true_random=True))
def test_any_roster_in_any_form_is_read_as_itself(tmp_path_factory, roster, dice):
    columns = dice.sample(list(roster[0]), k=len(roster[0]))
    rows = [[dice.choice([name, name.upper(), f" {name.title()} "]) for name in columns]]
    rows += [[typed(column, hero[column], dice) for column in columns] for hero in roster]
    rows.insert(dice.randrange(len(rows)), [""] * dice.randrange(12))
    rows[:0] = dice.choice([[], [["Heroes; v2, final"]], [["name", "mine"], []]])
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=dice.choice(",;\t"),
        lineterminator=dice.choice(["\n", "\r\n"]),
        quoting=dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(rows)
    folder = tmp_path_factory.mktemp("form")
    encoding = dice.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
    saved(folder / "heroes.csv", text.getvalue().encode(encoding))
    assert msgspec.to_builtins(list(load_content(ARENA, folder).heroes)) == roster


@settings(max_examples=300)
@given(st.text("0159 .,", min_size=1, max_size=9).map(str.strip))
def test_a_number_is_taken_only_if_every_convention_that_reads_it_agrees(text):
    def readings():
        for gap, point in (",.", ".,", " .", " ,"):
            with suppress(ValueError):
                whole, _, decimals = text.partition(point)
                number = int(whole.replace(gap, "") or 0)
                is_grouped = whole == f"{number:,}".replace(",", gap)
                if (is_grouped or whole.isdigit() or not whole) and " " not in decimals:
                    yield float(f"{number}.{decimals}")

    try:
        number = read_cell(text, inspect.FloatType(), Column())
    except CellError:
        assert not text.isdigit(), "plain digits have one reading"
    else:
        assert {number} == set(readings())


@given(st.text("=+-@';\" a", min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_any_text_survives_being_written(text):
    written = written_cell(text, inspect.StrType())
    assert not any(cell.strip().startswith(tuple("=+-@")) for cell in written.split(";"))
    assert read_cell(written, inspect.StrType(), Column()) == text


SAMPLES = {
    "heroes.csv": HEROES.encode(),
    "heroes.xlsx": xlsx(workbook()),
    "royale.toml": (MODES["royale"].content_folder / "royale.toml").read_bytes(),
}
SCRAPS = [b"", b'"', b",", b"\n", b"\0", b"\xff", b"-", b"[", b"]", b"=", b"1e99", b"{}", b".5"]


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=50)
@given(dice=st.randoms(use_true_random=True))
def test_a_mangled_file_is_read_or_refused_by_name(tmp_path_factory, name, dice):
    data = bytearray(SAMPLES[name])
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(data))
        data[at : at + dice.randrange(4)] = dice.choice(SCRAPS)
    file = saved(tmp_path_factory.mktemp("mangled") / name, bytes(data))
    refusal = str(file)
    try:
        with warnings.catch_warnings(action="ignore", category=ContentWarning):
            load_content(MODES["royale" if name == "royale.toml" else "arena"], file.parent)
    except FracasError as error:
        refusal = str(error)
    assert str(file) in refusal
