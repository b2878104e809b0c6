"""What viewers see of a fight. Events state new values, so `after` knows no rules."""

from fracas.engine import Data, Event, View

FIGHTER_IDS = ("a1", "a2", "a3", "b1", "b2", "b3")
PLACE_OF = {fighter: place for place, fighter in enumerate(FIGHTER_IDS)}


def after(view: View, event: Event) -> View:
    match event["type"]:
        case "attacked":
            view = _copy(view)
            _sheet(view, event["target"])["lp"] = event["lp"]
            if "cooldown" in event or "buff_turns" in event:
                sheet = _sheet(view, event["fighter"])
                sheet["cooldown"] = event.get("cooldown", sheet["cooldown"])
                sheet["buff_turns"] = event.get("buff_turns", sheet["buff_turns"])
            view["next"] = event["next"]
            if event["next"]:
                view["turn"] += 1
        case "skill_cast":
            view = _copy(view)
            _sheet(view, event["fighter"])["cooldown"] = event["cooldown"]
            sheet = _sheet(view, event["target"])
            sheet["buffs"], sheet["counts_as"] = event["buffs"], event["counts_as"]
            if event["turns"]:
                sheet["buff_turns"] = sheet["buff_turns"] | {event["buff"]: event["turns"]}
        case "lp_changed":
            view = _copy(view)
            _sheet(view, event["fighter"])["lp"] = event["lp"]
        case "buff_ended":
            view = _copy(view)
            sheet = _sheet(view, event["fighter"])
            sheet["buffs"], sheet["counts_as"] = event["buffs"], event["counts_as"]
        case "round_ended":
            return view | {"round": event["round"] + 1}
        case "fight_ended":
            return view | {"next": None}
    return view


def _copy(view: View) -> View:
    """A view that may be changed, though its sheets may not."""
    view = view.copy()
    view["fighters"] = view["fighters"].copy()
    return view


def _sheet(view: View, fighter: str) -> Data:
    """Give a copied view its own sheet for this fighter, which may then be changed."""
    fighters, place = view["fighters"], PLACE_OF[fighter]
    sheet: Data = fighters[place].copy()
    fighters[place] = sheet
    return sheet
