"""A designer's files, and the command that reads them."""

import csv
import io
import re
import zipfile

import pytest
from openpyxl import Workbook
from typer.testing import CliRunner

from fracas.cli.main import app
from fracas.engine import FracasError
from fracas.engine.content.loading import load_contents
from fracas.engine.registry import installed_modes

MODES = installed_modes()
HEROES = """\
name,element,pow,defense,leth,crtr,lp,buffs,skill
Ash,fire,100,1500,0,50,500,,attack
Écume,water,110,0,0,7,12500,holy defense,attack
Clay,earth,120,0,0,0,500,,holy
"""
UNDERSTOOD = [
    dict(zip(HEROES.split()[0].split(","), row, strict=True))
    for row in (
        ("Ash", "fire", 100, 1500, 0, 50, 500, [], "attack"),
        ("Écume", "water", 110, 0, 0, 7, 12500, ["holy", "defense"], "attack"),
        ("Clay", "earth", 120, 0, 0, 0, 500, [], "holy"),
    )
]


def fracas(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def saved(file, data):
    file.write_bytes(data if isinstance(data, bytes) else data.encode())
    return file


def problems_in(folder, modes=None):
    """Each line of the refusal, without the folder's name."""
    with pytest.raises(FracasError) as refusal:
        load_contents(modes or list(MODES.values()), folder)
    lines = str(refusal.value).replace(f"{folder}/", "").split("\n")
    if len(lines) > 1:
        assert lines.pop(0) == f"{len(lines)} problems:"
    return lines


def workbook(text=HEROES):
    book = Workbook()
    for row in csv.reader(io.StringIO(text)):
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    return book


def xlsx(book, edits=None):
    """Its bytes, with regular expressions replaced in its XML."""
    written, edited = io.BytesIO(), io.BytesIO()
    book.save(written)
    with zipfile.ZipFile(written) as old, zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED) as new:
        parts = {name: old.read(name).decode() for name in old.namelist()}
        for pattern, replacement in (edits or {}).items():
            (name,) = (name for name, xml in parts.items() if re.search(pattern, xml))
            parts[name] = re.sub(pattern, replacement, parts[name])
        for name, xml in parts.items():
            new.writestr(name, xml)
    return edited.getvalue()
