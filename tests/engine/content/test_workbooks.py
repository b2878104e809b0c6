import json
import subprocess
import sys
from datetime import date

import pytest

from fracas.engine.content.workbook import MAX_UNPACKED_BYTES
from fracas.engine.errors import ContentWarning
from tests.engine.content.samples import (
    HEROES,
    UNDERSTOOD,
    fracas,
    problems_in,
    saved,
    workbook,
    xlsx,
)

CALCULATED = {'fullCalcOnLoad="1"': ""}


def rows_of(tmp_path, data, name="heroes.xlsx"):
    return json.loads(fracas("content", "check", saved(tmp_path / name, data), "--json"))


@pytest.mark.parametrize("name", ["heroes.xlsx", "Book1.xlsx", "heroes.csv"])
def test_a_workbook_gives_what_its_cells_show(tmp_path, name):
    book = workbook()
    sheet = book.active
    sheet["F2"], sheet["F2"].number_format = 0.5, "0%"
    sheet["F3"], sheet["F3"].number_format = 0.07, "0.00%"
    sheet["C3"].number_format = '0"%"'
    sheet["D2"], sheet["B4"] = "1 500", "Terre"
    sheet["C2"], sheet["H2"] = "=1.1*1000/11", '=""'
    edits = CALCULATED | {
        r"/11</f><v ?/?>(</v>)?": "/11</f><v>100.00000000000001</v>",
        '<c r="H2"': '<c r="H2" t="str"',
        '<dimension ref="A1:I4"': '<dimension ref="A1:B2"',
    }
    assert rows_of(tmp_path, xlsx(book, edits), name) == UNDERSTOOD


def test_a_title_a_margin_and_a_sheet_of_notes(tmp_path):
    book = workbook()
    book.active.move_range("A1:I4", rows=3, cols=1)
    book.active["A1"] = "Season 2"
    book.create_sheet("Read me", 0)["A1"] = "name"
    with pytest.warns(ContentWarning, match="the sheet 'Read me' is not read"):
        assert rows_of(tmp_path, xlsx(book)) == UNDERSTOOD


def test_of_two_sheets_of_heroes_one_must_bear_the_name(tmp_path):
    book = workbook()
    copy = book.copy_worksheet(book.active)
    book.active["C2"] = 999
    saved(tmp_path / "heroes.xlsx", xlsx(book))
    assert "'Sheet' and 'Sheet Copy' each hold heroes" in problems_in(tmp_path)[0]
    copy.title = "Heroes"
    with pytest.warns(ContentWarning, match="'Sheet' is not read"):
        assert rows_of(tmp_path, xlsx(book)) == UNDERSTOOD


def test_cells_with_no_value_are_never_taken_as_empty_or_zero(tmp_path):
    book = workbook()
    sheet = book.active
    sheet["H2"], sheet["C3"], sheet["D3"] = "=H3", "=2*55", date(2026, 1, 5)
    sheet["A4"], sheet["C4"] = "#N/A", 1.234
    saved(tmp_path / "heroes.xlsx", xlsx(book, {r"55</f><v ?/?>(</v>)?": "55</f><v>0</v>"}))
    expected = [
        "row 2, column buffs: its formula has no saved result",
        "row 3, column pow: its formula has no saved result",
        "row 3, column defense: the spreadsheet made a date",
        "row 4, column name: #N/A is a spreadsheet's error",
        "row 4, column pow: expected a whole number",
    ]
    for problem, start in zip(problems_in(tmp_path), expected, strict=True):
        assert problem.startswith(f"heroes.xlsx, {start}")


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda book: xlsx(book)[:-200], "damaged"),
        (lambda book: xlsx(book, {"</sheetData>": "</oops>"}), "damaged"),
        (lambda book: xlsx(book, {"(?=<worksheet)": '<!DOCTYPE a [<!ENTITY b "c">]>'}), "damaged"),
        (lambda book: xlsx(book, {"(?=<sheetData)": " " * MAX_UNPACKED_BYTES}), "limit of 16 MiB"),
        (lambda book: xlsx(book, {'<row r="4"': '<row r="999999999"'}), "limit of 1000000 cells"),
    ],
)
def test_a_damaged_or_swollen_workbook_is_refused(tmp_path, spoil, problem):
    saved(tmp_path / "heroes.xlsx", spoil(workbook()))
    (told,) = problems_in(tmp_path)
    assert problem in told


def test_the_library_is_loaded_only_for_a_workbook(tmp_path):
    script = """if True:
        import sys, pathlib, fracas.cli.main, fracas.server.wiring
        from fracas.engine.content.loading import load_contents
        from fracas.engine.registry import installed_modes
        for folder in sys.argv[1:]:
            load_contents(list(installed_modes().values()), pathlib.Path(folder))
            print("openpyxl" in sys.modules)"""
    for name, data in (("csv", HEROES), ("xlsx", xlsx(workbook()))):
        (tmp_path / name).mkdir()
        saved(tmp_path / name / f"heroes.{name}", data)
    command = [sys.executable, "-c", script, tmp_path / "csv", tmp_path / "xlsx"]
    assert subprocess.check_output(command, text=True).split() == ["False", "True"]
