import msgspec
import pytest

from fracas.engine import FracasError
from fracas.engine.arena.mode import ArenaMode
from fracas.engine.content import MAX_FILE_BYTES, load_content

ARENA = ArenaMode()
DEFAULT = load_content(ARENA)
HEROES = """name,element,pow,defense,leth,crtr,lp,buffs,skill
Ash,fire,100,0,0,0,500,,attack
Écume,water,110,0,0,0,500,holy defense,attack
Clay,earth,120,0,0,0,500,,holy
"""


def test_content_survives_storage():
    stored = msgspec.json.encode(msgspec.to_builtins(DEFAULT))
    assert msgspec.convert(msgspec.json.decode(stored), ARENA.content_type) == DEFAULT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_replaces_the_default_one(tmp_path, encoding):
    (tmp_path / "heroes.csv").write_text(HEROES + "\n,,\n", encoding=encoding, newline="\r\n")
    content = load_content(ARENA, tmp_path)
    assert [(hero.name, hero.pow, hero.buffs) for hero in content.heroes] == [
        ("Ash", 100, ()),
        ("Écume", 110, ("holy", "defense")),
        ("Clay", 120, ()),
    ]
    assert msgspec.structs.replace(content, heroes=DEFAULT.heroes) == DEFAULT


def test_settings_replace_only_those_they_name(tmp_path):
    (tmp_path / "arena.toml").write_text('defense_stacking = "additive"')
    expected = msgspec.structs.replace(DEFAULT, defense_stacking="additive")
    assert load_content(ARENA, tmp_path) == expected


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("heroes.csv", HEROES.replace("water", "ice"), "line 3: .*'ice'.*element"),
        ("heroes.csv", HEROES.replace("120", "1.000"), "line 4: pow .*whole number"),
        ("heroes.csv", HEROES.replace("120", "1" * 12), "line 4: .*<= 1000000000"),
        ("heroes.csv", HEROES.replace("120", ""), "line 4: .*missing.*pow"),
        ("heroes.csv", HEROES.replace("120", "1,200"), "line 4: 10 cells"),
        ("heroes.csv", HEROES.replace("defense,leth", "defence,leth"), "did you mean 'defense'"),
        ("heroes.csv", HEROES.replace("leth", "pow"), "two columns are named 'pow'"),
        ("heroes.csv", HEROES.replace("Clay", "ASH"), "already named 'ASH'"),
        ("heroes.csv", HEROES.replace("Clay", "C\x1b[2J"), "control character"),
        ("heroes.csv", "", "a team needs 3 heroes"),
        pytest.param("heroes.csv", " " * (MAX_FILE_BYTES + 1), "limit of 4 MiB", id="huge"),
        ("arena.toml", "max_turn = 5", "unknown field `max_turn`"),
        ("arena.toml", "max_turns = 0", ">= 1.*max_turns"),
        ("arena.toml", "max_turns =", "Invalid value"),
        ("arena.toml", "heroes = []", "belong in heroes.csv"),
    ],
)
def test_bad_content_names_its_file_and_cause(tmp_path, file, text, cause):
    (tmp_path / file).write_text(text, encoding="utf-8")
    with pytest.raises(FracasError, match=cause) as refusal:
        load_content(ARENA, tmp_path)
    assert str(refusal.value).startswith(str(tmp_path / file))


def test_a_missing_folder(tmp_path):
    with pytest.raises(FracasError, match="no content folder"):
        load_content(ARENA, tmp_path / "nowhere")
