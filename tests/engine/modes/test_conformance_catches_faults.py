"""Each check of `check_mode` can fail: the tutorial's game, with one fault planted at a time."""

import itertools
import runpy
import subprocess
import sys
from decimal import Decimal
from typing import Literal

import pytest
from msgspec import Struct, defstruct

from fracas.engine import BadLoadout, Clock, IllegalAction, Outcome
from fracas.engine.conformance import Nonconformance, check_mode
from tests.rig.manual import ROOT

EXAMPLE = ROOT / "examples/scuffle/scuffle.py"
Scuffle, Sound, Settings = map(
    runpy.run_path(str(EXAMPLE)).get, ("Scuffle", "ScuffleGame", "Settings")
)
TICKS = itertools.count()


def in_game(**methods):
    game = type("Planted", (Sound,), methods)
    return in_mode(start=lambda _, content, seats, dice, rated: game(content, len(seats), dice))


def in_mode(**members):
    return type("Planted", (Scuffle,), members)()


def also_says(extra):
    return in_game(act=lambda game, *turn: [*Sound.act(game, *turn), extra(game)])


def noting(value):
    return also_says(lambda game: {"type": "note", "value": value})


def opening_with(change):
    return in_game(opening=lambda game: {"fighters": change(Sound.opening(game)["fighters"])})


def refuses_swings(game, fighter, action):
    if action in game.legal(fighter)[1::2]:
        raise IllegalAction("no swinging")
    return Sound.validate(game, fighter, action)


def refuses_too_late(game, fighter, action):
    if action["type"] == "swing":
        raise IllegalAction("no swinging")
    return Sound.act(game, fighter, action)


def rolls_when_refusing(game, fighter, action):
    if action == {"type": "junk"}:
        game.dice.below(2)
    return Sound.validate(game, fighter, action)


def trusts_the_shape(game, fighter, action):
    action["type"]
    return Sound.validate(game, fighter, action)


def rolls_when_listing(game, fighter):
    game.dice.below(2)
    return Sound.legal(game, fighter)


def stalls_on(blow):
    return lambda game, fighter, action: (
        [] if action["type"] == blow else Sound.act(game, fighter, action)
    )


def ends_with(places):
    def act(game, fighter, action):
        game.outcome = Outcome(places)
        return []

    return in_game(act=act)


def scribbles(mode, view, event):
    view["last"] = event["type"] + str(event.get("life"))
    return view


def scribbles_on_hits(mode, view, event):
    if event["type"] == "hit":
        view["fighters"][0]["life"] = event["life"]
    return view


def buries_the_dead(mode, view, event):
    if event["type"] == "defeated":
        return {"fighters": [each for each in view["fighters"] if each["id"] != event["fighter"]]}
    return view


def counts_every_event(mode, view, event):
    return view | {"events": view.get("events", 0) + 1}


def knows_only_todays_events(mode, view, event):
    known = ("fight_started", "hit", "defeated", "forfeited", "fight_ended")
    return dict.fromkeys(known, view)[event["type"]]


def takes_any_level(mode, content, wish, level):
    if wish:
        raise BadLoadout("no wishes")
    return {"level": 1 if level is None else level}


class Lossy(Settings):
    bonus: object = Decimal("1.5")


class Unstorable(Struct):
    rule: object = object()


FAULTS = {
    "same seed and actions gave other events": also_says(
        lambda game: {"type": "note", "at": next(TICKS)}
    ),
    "same seed and actions gave other events: at step": in_game(legal=rolls_when_listing),
    "seconds must be over 0 .* not nan": in_game(seconds=lambda game, fighter: float("nan")),
    "the mode's clock.*turn_seconds": in_mode(clock=Clock(0)),
    "listed action .*swing.* is refused": in_game(validate=refuses_swings),
    "swing.*refused an action outside `validate`": in_game(act=refuses_too_late),
    "a refused action must change nothing": in_game(validate=rolls_when_refusing),
    "validate may raise only IllegalAction": in_game(validate=trusts_the_shape),
    r"step \d+, Act.* raised": in_game(validate=lambda game, fighter, action: action),
    "has no legal action": in_game(legal=lambda game, fighter: []),
    "waits for nobody": in_game(waiting=lambda game: []),
    "no side's fighter": in_game(waiting=lambda game: ["ghost"]),
    "random play.*not ended after 500": in_game(act=lambda game, fighter, action: []),
    "autopilot play.*not ended": in_game(act=stalls_on("swing")),
    "first legal action.*not ended": type(
        "Planted",
        (type(in_game(act=stalls_on("jab"))),),
        {"autopilot": lambda mode, content, turn, dice: turn.legal[-1]},
    )(),
    "forfeits.*Forfeit.* raised KeyError": in_game(forfeit=lambda game, side: game.life[side]),
    "a place for each of 4 sides": ends_with((1,)),
    "a place for each side, from 1": ends_with((2, 2, 2, 2)),
    "apply changed the view.*fight_started": in_mode(apply=scribbles),
    "apply changed the view.*hit": in_mode(apply=scribbles_on_hits),
    "ignore unknown events, but gave": in_mode(apply=counts_every_event),
    "ignore unknown events, raised KeyError": in_mode(apply=knows_only_todays_events),
    "shrank or changed order": in_mode(apply=buries_the_dead),
    "list of `fighters`": in_mode(apply=lambda mode, view, event: {"fighters": None}),
    "needs an `id`, a `kind`": opening_with(lambda sheets: [s | {"kind": 7} for s in sheets]),
    "share an id": opening_with(lambda sheets: sheets * 2),
    "a .note. event was changed after": also_says(lambda game: {"type": "note", "life": game.life}),
    "opening view was changed after": in_game(
        opening=lambda game: Sound.opening(game) | {"line": game.line}
    ),
    "a map with a `type`": also_says(lambda game: {"kind": "note"}),
    r"\$\['value'\] is 9007199254740992, over 53 bits": noting(2**53),
    r"\['value'\]\[0\] is a tuple": noting([(1, 2)]),
    "is nan": noting(float("nan")),
    "the key 1, which is not a string": noting({1: 2}),
    "secrets is not plain": in_game(secrets=lambda game, fighter: {"hand": {"ace"}}),
    "autopilot's action .* is refused": in_mode(autopilot=lambda *_: {"type": "bite"}),
    "autopilot chose otherwise": in_mode(
        autopilot=lambda mode, content, turn, dice: turn.legal[next(TICKS) % 2]
    ),
    "autopilot_action is not": in_game(autopilot_action=lambda game, who: game.legal(who)[0]),
    "comes back from storage as another": in_mode(content_type=Lossy),
    "storing the content": in_mode(content_type=Unstorable),
    "may raise only BadLoadout": in_mode(
        loadout=lambda mode, content, wish, level: {"hat": str((wish or {}).get("hat"))}
    ),
    "accepted the wish None at level 0.*ZeroDivisionError": in_mode(
        loadout=takes_any_level, tier=lambda mode, content, loadout: str(9 // loadout["level"])
    ),
    "team_size must be": in_mode(team_size=3),
    "options_type must be": in_mode(options_type=defstruct("Needy", [("map", str)])),
    "'map': 'void'.*were accepted": in_mode(
        options_type=defstruct("Options", [("map", Literal["field", "void"], "field")]),
        start=lambda _, content, seats, dice, rated, options: {
            "field": Sound(content, len(seats), dice)
        }[options.map],
    ),
    "private gives a map": in_game(private=lambda game, side: [side]),
    "private view was changed": in_game(private=lambda game, side: game.life),
    "private gave another": in_game(private=lambda game, side: {"top": game.dice.below(99)}),
    "bot_loadout drew another": in_mode(bot_loadout=lambda *_: {"hat": next(TICKS)}),
}


def test_the_game_is_sound_until_a_fault_is_planted():
    check_mode(in_game(), max_actions=500)
    check_mode(noting([2**53 - 1, 0.5, {"a": None}]), fights=1)


@pytest.mark.parametrize("cause", FAULTS)
def test_a_planted_fault_is_named_with_its_seed(cause):
    with pytest.raises(Nonconformance, match=cause) as failure:
        check_mode(FAULTS[cause], seed="planted", fights=5, max_actions=500)
    assert str(failure.value).startswith("scuffle (seed 'planted")


def test_a_sets_order_is_caught_in_a_second_process(tmp_path):
    source = EXAMPLE.read_text().replace("shuffled(self.sides)", "shuffled(set(self.sides))")
    (tmp_path / "scuffle.py").write_text(source)
    (record := tmp_path / "scuffle-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: scuffle\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[fracas.modes]\nscuffle = scuffle:Scuffle\n")
    program = "from fracas.engine.conformance import *; check_mode('scuffle', fights=5)"
    environment = {"PYTHONPATH": str(tmp_path), "PYTHONHASHSEED": "1"}
    run = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, text=True
    )
    assert "a new process gave other events" in run.stderr


def test_the_check_needs_no_pytest():
    program = "import sys; sys.modules['pytest'] = None; import fracas.engine.conformance"
    subprocess.run([sys.executable, "-c", program], check=True)
