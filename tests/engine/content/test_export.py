import csv
import re
from typing import Annotated

import pytest
from msgspec import Meta, Struct

from fracas.engine import FracasError
from fracas.engine.content import load_content
from fracas.engine.content.export import write_out
from fracas.engine.content.loading import read_folder
from fracas.engine.duel.mode import DuelMode
from tests.engine.content.samples import HEROES, MODES, fracas, saved, workbook, xlsx


def everything_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_exported_content_checks_and_gives_the_same_fights(tmp_path):
    folder = tmp_path / "new" / "game"
    written = fracas("content", "export", folder).splitlines()
    assert sorted(written) == sorted(map(str, folder.iterdir()))
    assert (folder / "heroes.csv").read_text().startswith(HEROES.splitlines()[0] + "\n")
    assert fracas("content", "check", folder).endswith("No problems in this folder.\n")
    for name, mode in MODES.items():
        assert load_content(mode, folder) == load_content(mode)
        fight = "simulate", name, "--seed", "7", "--json"
        assert fracas(*fight, "--content", folder) == fracas(*fight)


@pytest.mark.parametrize("name", MODES)
def test_every_plain_setting_is_exported_under_a_comment(tmp_path, name):
    write_out(read_folder([MODES[name]], None), tmp_path, overwrite=False)
    plain = (tmp_path / f"{name}.toml").read_text("utf-8").partition("\n[")[0]
    assert all(block.startswith("# ") for block in plain.strip().split("\n\n"))


def test_export_replaces_a_designers_work_only_when_forced(tmp_path):
    fracas("content", "export", tmp_path)
    fresh = everything_in(tmp_path)
    fracas("content", "export", tmp_path)
    saved(tmp_path / "heroes.csv", HEROES)
    (tmp_path / "arena.toml").unlink()
    edited = everything_in(tmp_path)
    with pytest.raises(FracasError, match=r"heroes\.csv: it holds changes.*--force"):
        fracas("content", "export", tmp_path)
    assert everything_in(tmp_path) == edited
    fracas("content", "export", tmp_path, "--force")
    assert everything_in(tmp_path) == fresh


def test_export_never_makes_a_rival_of_a_workbook_nor_replaces_a_file_with_a_folder(tmp_path):
    book = saved(tmp_path / "heroes.xlsx", xlsx(workbook()))
    with pytest.raises(FracasError, match=r"would clash with heroes\.csv"):
        fracas("content", "export", tmp_path, "--force")
    with pytest.raises(FracasError, match="is a file"):
        fracas("content", "export", book)
    assert list(tmp_path.iterdir()) == [book]


def test_no_exported_text_is_a_formula_and_all_of_it_comes_back(tmp_path):
    names = ["=1+1", "+A1", "-2+3", "@SUM(1)", "a;=1+1", "\uff1d1", "'Tis", "Jean-Luc", "É"]
    rows = "".join(f"{name},fire,1,1,1,1,1,,holy\n" for name in names)
    saved(tmp_path / "heroes.csv", HEROES + rows)
    fracas("content", "export", tmp_path / "out", "--content", tmp_path)
    data = (tmp_path / "out/heroes.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    for separator in ",;":
        for row in csv.reader(data.decode().splitlines(), delimiter=separator):
            assert not any(re.match("[=+\\-@\uff1d]", cell) for cell in row)
    heroes = load_content(MODES["arena"], tmp_path / "out").heroes
    assert [hero.name for hero in heroes[3:]] == names


class Ware(Struct, frozen=True):
    title: str
    weight: float
    tags: tuple[str, ...] = ()
    stock: int | None = None


class Door(Struct, frozen=True):
    width: int = 2
    key: str | None = None


class Shop(Struct, frozen=True):
    door: Door = Door()
    gold: Annotated[int, Meta(ge=0, le=99)] = 5
    wares: tuple[Ware, ...] = (Ware("Rope", 1.125, ("very long", "=dry")), Ware("Air", -1, (), 3))


class ShopMode(DuelMode):
    name, content_type, content_folder, tables = "shop", Shop, None, ("wares",)

    def content_problems(self, content):
        return iter(())


def test_a_mode_that_ships_no_file_exports_its_defaults(tmp_path):
    write_out(read_folder([ShopMode()], None), tmp_path, overwrite=False)
    assert "whole number from 0 up to 99.\ngold = 5\n" in (tmp_path / "shop.toml").read_text()
    assert load_content(ShopMode(), tmp_path) == Shop()
