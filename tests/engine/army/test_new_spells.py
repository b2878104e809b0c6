"""Spells that a designer adds or tunes."""

import msgspec
import pytest

from fracas.engine.content import load_content
from tests.engine.army.army_rig import ARMY, SHIPPED
from tests.engine.content.samples import problems_in
from tests.rig.manual import examples
from tests.rig.new_rules import write_new_rules


def cast(content, spell):
    enemies = [{"count": 100, "level": 4, "caster": True}] * 5
    case = {"spell": spell, "caster": {"count": 10, "level": 4}, "enemies": enemies}
    return ARMY.calculate(content, case | {"magic_level": 10})


@pytest.mark.parametrize(
    ("spell", "result", "value"),
    [
        ("blizzard", "damage", [5250, 5250, 5250, 5250, 0]),
        ("starfall", "damage", [3300] * 5),
        ("mend", "heal", 600),
        ("dirge", "percent", 5.25),
        ("hush", "percent", 5),
    ],
)
def test_a_spell_does_what_its_numbers_say(tmp_path, spell, result, value):
    assert cast(load_content(ARMY, write_new_rules(tmp_path)), spell)[result] == value


def test_the_manuals_spell(tmp_path):
    (tmp_path / "army.toml").write_text(examples("docs/army.md", "toml")[0])
    answer = cast(load_content(ARMY, tmp_path), "meteor")
    assert answer["damage"] == [9000, 9000, 0, 0, 0]
    assert {"label": "meteor", "value": "600·n·M"} in answer["breakdown"]


def test_the_shipped_catalogue_has_no_field_that_a_released_client_would_refuse():
    assert "spells" not in msgspec.to_builtins(SHIPPED)


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ('kind = "blst", damage = 1', "did you mean 'blast'?"),
        ('kind = "blast"', "needs 'damage' above 0"),
        ('kind = "blast", damage = 1, platoons = 0', "platoons"),
        ('kind = "heal", heal = 1, damage = 1', "'damage' does nothing in this kind"),
        ('kind = "blast", damage = 1000000, bonus_per_thousand = 1000', "could pass 63 bits"),
    ],
)
def test_a_bad_spell_is_one_problem(tmp_path, fields, problem):
    (tmp_path / "army.toml").write_text(f"spells.meteor = {{ {fields} }}")
    (told,) = problems_in(tmp_path)
    assert problem in told
