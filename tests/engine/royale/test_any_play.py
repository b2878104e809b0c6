"""What holds in whole fights on the shipped content, however they are played."""

from collections import Counter
from contextlib import suppress

import msgspec
import pytest

from fracas.engine import Dice, IllegalAction
from fracas.engine.commands import Act, Command, Forfeit, Seat, Setup, Start
from fracas.engine.fight import Fight
from fracas.engine.offline import play_out
from fracas.engine.royale.board import disc, on_board
from fracas.engine.royale.entity import plain
from fracas.engine.royale.loadout import TIERS
from tests.engine.royale.royale_rig import CONTENT, ROYALE, shipped_fight, use

SHIFTED = ("strength", "relative_shield", "absolute_shield", "damage_return", "tp", "mp")


def odd_seat(dice, level):
    """A ready build's stats, with any items that the level allows."""
    allowed = dice.shuffled(name for name, item in CONTENT.items.items() if item.level <= level)
    weapons = [name for name in allowed if CONTENT.items[name].kind == "weapon"]
    chips = [name for name in allowed if name not in weapons]
    wish = {
        "build": dice.choice(sorted(CONTENT.builds)),
        "weapons": weapons[:2],
        "chips": chips[:8],
    }
    return Seat(None, "Odd", ROYALE.loadout(CONTENT, wish, level))


def any_command(fight, dice):
    """Mostly a listed use, be it on oneself or one's bulbs; at times one on a bare cell."""
    ((fighter, prompt),) = fight.prompts.items()
    side = dice.below(300 * len(fight.setup.seats))
    if side < len(fight.setup.seats) and side not in fight.sides_out:
        return Forfeit(side)
    turn = fight.turn(fighter)
    uses = [action for action in turn.legal if action["type"] == "use"]
    action = dice.choice(uses if uses and dice.chance(3, 4) else turn.legal)
    if dice.chance(1, 3):
        action = ROYALE.autopilot(CONTENT, turn, dice)
    elif "target" in action and dice.chance(1, 4):
        near = disc(tuple(fight.game.validate(fighter, action)["cell"]), 1)
        with suppress(IllegalAction):
            action = fight.game.validate(fighter, use(action["item"], dice.choice(near)))
    return Act(prompt, fighter, action, "player")


def check(fight, before, bases):
    sheets = fight.view["fighters"]
    assert sheets == plain(fight.game.entities)
    living = {sheet["id"]: sheet for sheet in sheets if sheet["life"]}
    cells = {tuple(sheet["cell"]) for sheet in living.values()}
    assert len(cells) == len(living)
    assert all(map(on_board, cells))
    assert cells.isdisjoint(map(tuple, fight.view["obstacles"]))
    for old, new in zip(before, sheets, strict=False):
        assert 0 <= new["life"] <= new["max_life"]
        assert 1 <= new["max_life"] <= old["max_life"]
        assert new["power"] >= old["power"]
        assert old["life"] or not new["life"]
    for fighter, sheet in living.items():
        power, *effects = sheet["effects"]
        assert power["value"] == sheet["power"]
        assert sheet["owner"] is None or sheet["owner"] in living
        bare = {stat: sheet[stat] for stat in SHIFTED}
        for effect in effects:
            assert effect["by"] in living
            assert effect["until"] >= fight.view["round"]
            if effect["stat"]:
                bare[effect["stat"]] += effect["value"] * (1 if effect["type"] == "shackle" else -1)
        assert bare == bases.setdefault(fighter, bare)


@pytest.mark.parametrize("number", range(8))
def test_any_legal_play_keeps_the_invariants_and_replays_exactly(number):
    dice = Dice(f"any-play-{number}")
    seats = [odd_seat(dice, dice.between(*TIERS[number % 4])) for _ in range(dice.between(10, 20))]
    setup = Setup("royale", ROYALE.rules_version, f"fight-{number}", tuple(seats))
    live, commands, bases = Fight(ROYALE, CONTENT, setup), [Start()], {}
    events = live.play(commands[0])
    while live.result is None:
        before = live.view["fighters"]
        commands.append(any_command(live, dice))
        events += live.play(commands[-1])
        check(live, before, bases)

    stored = msgspec.msgpack.decode(msgspec.msgpack.encode(commands), type=list[Command])
    replay = Fight(ROYALE, CONTENT, setup)
    assert [event for command in stored for event in replay.play(command)] == events


def test_the_autopilot_wins_fights_with_every_item_bulbs_and_chests():
    seen = Counter()
    for level in (20, 60, 110, 150, 210, 250, 300, 301):
        for event in play_out(shipped_fight(f"tour-{level}", level)):
            match event:
                case {"type": "used", "item": name} | {"type": "fight_ended", "reason": name}:
                    seen[name] += 1
                case {"type": "summoned", "sheet": sheet}:
                    seen[sheet["name"]] += 1
                case {"type": "defeated", "fighter": fighter}:
                    seen["chest"] += fighter.startswith("c")
    # Punishment is rarely worth it, so it has a test of its own.
    assert {*CONTENT.items, *CONTENT.bulbs, "chest"} - set(+seen) <= {"punishment"}
    assert seen["won"] >= 7
