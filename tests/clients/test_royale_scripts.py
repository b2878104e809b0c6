"""What a script sees, and scripts at play, offline and online."""

import json
import runpy
import shlex
from collections import Counter

import pytest
from typer.testing import CliRunner

from fracas.cli.main import app
from fracas.clients.bots.script import ready_scripts
from fracas.clients.royale import Battle
from fracas.engine import FracasError
from fracas.engine.offline import play_out
from tests.engine.royale.royale_rig import Scenario, chip, effect, move, shipped_fight, truce, use
from tests.rig.manual import examples
from tests.rig.server import fracas

TUTORIAL = "docs/royale-bots.md"
SHOOTER, FINISHER = examples(TUTORIAL, "python")
OFFLINE, ONLINE = (shlex.split(command)[1:] for command in examples(TUTORIAL, "console"))

CLUMSY = """\
import pathlib, time
from fracas.clients.royale import Battle

def choose(turn):
    diary = pathlib.Path(__file__).with_suffix(".txt")
    with diary.open("a") as file:
        print(Battle(turn).round, file=file)
    match len(diary.read_text().split()):
        case 1:
            return Battle(turn).enemies[99]
        case 2:
            time.sleep(999)
        case 3:
            return {"type": "move", "cell": [99, 0]}
    return Battle(turn).end_turn()
"""


def ids(entities):
    return [entity.id for entity in entities]


def test_a_battle_sorts_entities_and_reads_power_life_and_effects():
    chest = {"kind": "iron_chest", "cell": (5, 5)}
    scenario = Scenario(
        {"power": 3}, {"cell": (9, 0), "power": 31}, {}, {"life": 1}, chests=[chest]
    )
    for action in (use("plant", (0, 1)), use("hit", "l4"), use("venom", "l3")):
        scenario.act(action)
    battle = scenario.battle
    assert ids(battle.enemies) == ["l3", "l2"]
    assert (ids(battle.allies), ids(battle.chests)) == (["b1"], ["c1"])
    far = battle.entity_at([9, 0])
    assert (battle.get_power(), battle.get_power(far), battle.get_power("l2")) == (13, 31, 31)
    assert (battle.reward(far), battle.entity("l4").life, battle.entity_at((3, 0))) == (25, 0, None)

    left = []
    while len((battle := scenario.battle).entity("l3").effects) > 1:
        left.append([battle.turns_left(each) for each in battle.entity("l3").effects])
        scenario.end()
    assert left == [[None, 2]] * 4 + [[None, 1]] * 4


def test_distance_paths_sight_and_the_cells_to_use_an_item_from():
    battle = Scenario({}, {"cell": (3, 0)}, obstacles=[(1, 0), (1, 1), (4, 0), (16, 0)]).battle
    (foe,) = battle.enemies
    assert (battle.distance(foe), battle.distance(foe, (0, 4))) == (3, 7)
    assert (battle.line_of_sight(foe), battle.line_of_sight(foe, (3, -3))) == (False, True)
    assert battle.path(foe) == [(0, -1), (1, -1), (2, -1), (3, -1)]
    assert (battle.path((17, 0)), battle.path((40, 0)), battle.path(battle.me)) == (None, None, [])
    assert sorted(battle.cells_to_use("punishment", foe)) == [(2, 0), (3, -1), (3, 1)]
    assert (battle.firing_cell("punishment", foe), battle.use("punishment", foe)) == (None, None)
    assert battle.move_towards(foe) == move(2, -1)
    assert battle.distance(foe, battle.move_away_from([foe])["cell"]) == 6


def test_use_walks_then_equips_then_strikes():
    club = chip(effect("damage", 1), kind="weapon", range=[1, 1], uses=1)
    scenario = Scenario({"weapons": ("pistol", "club")}, {"cell": (3, 0)}, items={"club": club})
    assert scenario.battle.cost("club") == 2
    steps = []
    while action := scenario.battle.use("club", scenario["l2"]):
        steps.append(scenario.act(action)[0]["type"])
    assert steps == ["moved", "equipped", "used"]


@pytest.mark.parametrize(("victims_power", "dies"), [(46, False), (48, True)])
def test_a_forecast_foresees_punishment_killing_its_own_caster(victims_power, dies):
    scenario = Scenario({}, {"life": 250, "power": victims_power}, {})
    forecast = scenario.battle.forecast("punishment", scenario["l2"])
    assert (forecast.damage, ids(forecast.kills), forecast.caster_dies) == (250, ["l2"], dies)
    scenario.use("punishment", "l2")
    assert scenario["l1"].life == forecast.caster.life


@pytest.mark.parametrize("item", ["pistol", "bomb", "beam", "venom", "liberation", "wall"])
@pytest.mark.parametrize("roll", [0, 0.5, 1])
def test_a_forecast_is_what_then_happens(item, roll):
    caster = {"agility": 1000, "strength": 37, "wisdom": 200, "life": 300, "max_life": 900}
    scenario = Scenario(
        caster, {"cell": (2, 0), "damage_return": 9}, {"cell": (3, 0), "life": 20}, {"cell": (5, 0)}
    )
    scenario.use("veil", "l2")
    scenario.dice.roll = roll
    forecast = scenario.battle.forecast(item, (2, 0), roll=roll, critical=True)
    scenario.use(item, "l2")
    for fighter, foreseen in forecast.after.items():
        for field in ("life", "max_life", "power", "effects"):
            assert getattr(scenario[fighter], field) == getattr(foreseen, field)
    assert forecast.poison == (130 if item == "venom" else 0)


@pytest.mark.parametrize(("victims_power", "dares"), [(0, True), (48, False)])
def test_the_autopilot_uses_punishment_to_kill_but_never_to_die(victims_power, dares):
    victim = {"life": 250, "max_life": 3000, "power": victims_power}
    scenario = Scenario({"chips": ("punishment",)}, victim, {"cell": (17, 0)})
    assert (scenario.battle.autopilot() == use("punishment", "l2")) == dares


def test_a_forecast_says_what_is_wrong_with_its_question():
    battle = Scenario({}, {}).battle
    with pytest.raises(ValueError, match="did you mean 'pistol'"):
        battle.forecast("pistl", (1, 0))
    with pytest.raises(ValueError, match="from 0 to 1"):
        battle.forecast("pistol", (1, 0), roll=15)


def test_the_three_strategies_play_legally_and_differ_in_character():
    habits = {}
    for name, file in ready_scripts("royale").items():
        choose, habits[name] = runpy.run_path(file)["choose"], Counter()

        def watched(turn, dice, choose=choose, habit=habits[name]):
            action, battle = choose(turn), Battle(turn)
            if action["type"] == "move" and battle.me.kind == "leek":
                foe = battle.enemies[0]
                away = battle.distance(foe, action["cell"]) > battle.distance(foe)
                habit["retreats" if away else "advances"] += 1
            habit["heals"] += action.get("item") == "compost"
            return action

        events = list(play_out(shipped_fight(name, 150), dict.fromkeys(range(8), watched)))
        assert events[-1]["type"] == "fight_ended"
    retreat = {name: h["retreats"] / (h["retreats"] + h["advances"]) for name, h in habits.items()}
    assert sorted(retreat, key=retreat.get) == ["berserker", "vulture", "hermit"]
    assert habits["berserker"]["heals"] == 0 < habits["hermit"]["heals"]


def simulate(*arguments):
    run = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert run.exit_code == 0, run.stderr
    return run


def test_the_tutorial_offline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mybot.py").write_text(SHOOTER)
    run = simulate(*OFFLINE)
    assert "mybot (A) uses" in run.stdout
    assert "Your side finishes" in run.stdout
    assert run.stderr == ""


def test_the_tutorials_second_script_takes_the_best_paid_sure_kill(capsys):
    script = {}
    exec(FINISHER, script)
    chest = {"kind": "diamond_chest", "cell": (0, 3), "life": 15}
    scenario = Scenario({"chips": ()}, {"life": 15}, {}, chests=[chest])
    scenario.act(script["choose"](scenario.turn))
    assert capsys.readouterr().out == "pistol on c1: power 0 to 110\n"
    assert scenario["l1"].power == 110


def assert_three_turns_were_lost(complaints, script):
    raised, hung, cheated = complaints.split("l1 loses its turn")[1:]
    assert "IndexError" in raised
    assert "line 10, in choose" in raised
    assert "took over 2.0 s" in hung
    assert "off the board" in cheated
    assert script.with_suffix(".txt").read_text().split() == ["1", "2", "3", "4", "5"]


def test_offline_a_script_that_raises_or_hangs_loses_only_that_turn(tmp_path):
    (script := tmp_path / "clumsy.py").write_text(CLUMSY)
    options = "--script", script, "--script-seconds=2", "--content", truce(tmp_path)
    run = fracas("simulate", "royale", "--seed=1", "--json", *options)
    assert run.returncode == 1
    assert run.stderr.endswith("clumsy.py lost 3 turns to errors\n")
    assert_three_turns_were_lost(run.stderr, script)
    assert [json.loads(line) for line in run.stdout.splitlines()][-1]["type"] == "fight_ended"


def test_the_tutorial_online(server, tmp_path):
    (tmp_path / "mybot.py").write_text(FINISHER)
    run = fracas(*ONLINE, "--url", server.url, cwd=tmp_path)
    assert (run.returncode, "loses its turn" in run.stderr) == (0, False), run.stderr
    assert run.stdout.split()[1] in ("won", "drew", "placed")


@pytest.mark.slow
def test_online_a_script_that_raises_or_hangs_loses_only_that_turn(serve, tmp_path):
    server = serve(content=truce(tmp_path))
    (script := tmp_path / "clumsy.py").write_text(CLUMSY)
    options = "--script", script, "--script-seconds=2"
    run = fracas("bot", "royale", "--versus=bots", "--url", server.url, *options)
    assert run.returncode == 0, run.stderr
    assert_three_turns_were_lost(run.stderr, script)


def test_a_strategy_is_chosen_by_name():
    assert (
        "vulture (A) uses"
        in simulate("simulate", "royale", "--strategy=vulture", "--seed=2").stdout
    )
    with pytest.raises(FracasError, match="did you mean 'hermit'"):
        simulate("simulate", "royale", "--strategy=hermitt")
