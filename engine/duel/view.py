"""What viewers see of a duel: everything but a pending choice. Events state new values."""

import msgspec

from fracas.engine import Data, Event, View, fighter_in, with_fighter
from fracas.engine.duel.catalog import STATS, Profile

FIGHTER_IDS = ("a", "b")


def opening_sheet(side: int, kind: str, profile: Profile, level: int) -> Data:
    vitality = profile.vitality.at(level)
    return {
        "id": FIGHTER_IDS[side],
        "kind": kind,
        "side": side,
        "name": profile.name,
        "level": level,
        "vitality": vitality,
        "life": vitality,
        **{stat: getattr(profile, stat).at(level) for stat in STATS},
        "modifiers": {stat: [1, 1] for stat in STATS},
        "moves": [msgspec.to_builtins(move) for move in profile.moves],
    }


def facing(view: View, fighter: str) -> tuple[Data, Data]:
    """A fighter's sheet, and its foe's."""
    first, second = view["fighters"]
    return (first, second) if first["id"] == fighter else (second, first)


def move_named(sheet: Data, name: str) -> Data:
    moves: list[Data] = sheet["moves"]
    return next(move for move in moves if move["name"] == name)


def after(view: View, event: Event) -> View:
    match event["type"]:
        case "attacked":
            return with_fighter(view, event["target"], life=event["life"])
        case "healed":
            moves = [
                move | {"uses": event["uses"]} if move["name"] == event["move"] else move
                for move in fighter_in(view, event["fighter"])["moves"]
            ]
            return with_fighter(view, event["fighter"], life=event["life"], moves=moves)
        case "modified":
            held = fighter_in(view, event["target"])["modifiers"]
            modifiers = held | {event["stat"]: event["modifier"]}
            return with_fighter(view, event["target"], modifiers=modifiers)
        case "round_ended":
            return view | {"round": min(event["round"] + 1, view["max_rounds"])}
    return view
