"""What viewers see of a fight.

Events state new values, so `after` knows no rules: a field of an event that a sheet also has is
the new value for that event's `fighter`.
"""

from fracas.engine import Data, Event, View, with_fighter

STATING = frozenset({"moved", "equipped", "used", "hurt", "healed"})
ABOUT_EFFECTS = frozenset({"power_gained", "effect_gained", "effect_cut", "effect_ended"})


def after(view: View, event: Event) -> View:
    kind = event["type"]
    if kind in STATING or kind in ABOUT_EFFECTS:
        sheets = view["fighters"].copy()
        for index, sheet in enumerate(sheets):
            if sheet["id"] == event["fighter"]:
                sheets[index] = _sheet_after(sheet, event)
                return view | {"fighters": sheets}
    match kind:
        case "turn_started":
            view = with_fighter(view, event["fighter"], tp_used=0, mp_used=0, uses={})
            return view | {"next": event["fighter"]}
        case "summoned":
            return view | {"fighters": [*view["fighters"], event["sheet"]]}
        case "defeated":
            return with_fighter(view, event["fighter"], life=0)
        case "round_ended":
            return view | {"round": min(event["round"] + 1, view["max_rounds"])}
        case "fight_ended":
            return view | {"next": None}
    return view


def _sheet_after(before: Data, event: Event) -> Data:
    sheet = before.copy()
    for key in event:
        if key in sheet:
            sheet[key] = event[key]
    if event["type"] in ABOUT_EFFECTS:
        sheet["effects"] = _effects_after(sheet["effects"], event)
    return sheet


def _effects_after(effects: list[Data], event: Event) -> list[Data]:
    match event["type"]:
        case "power_gained":
            return [effects[0] | {"value": event["power"]}, *effects[1:]]
        case "effect_gained":
            return [*effects, event["effect"]]
        case "effect_cut":
            cut = {"value": event["value"]}
            return [each | cut if each["id"] == event["effect_id"] else each for each in effects]
    return [each for each in effects if each["id"] != event["effect_id"]]
