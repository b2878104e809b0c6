"""What viewers see of a battle. Events state new values, so `after` knows no rules."""

from fracas.engine import Event, View, with_fighter


def after(view: View, event: Event) -> View:
    match event:
        case {"type": "attacked" | "spell_cast", "hits": hits}:
            for hit in hits:
                view = with_fighter(view, hit["target"], hp=hit["hp"], count=hit["count"])
        case {"type": "spell_cast", "restored": _, "targets": [target]}:
            return with_fighter(view, target, hp=event["hp"], count=event["count"])
        case {"type": "spell_cast", "howl": _, "targets": [target]}:
            return with_fighter(view, target, howl=event["howl"])
        case {"type": "spell_cast", "silenced": True, "targets": [target]}:
            return with_fighter(view, target, silenced=True)
        case {"type": "defeated"}:
            return with_fighter(view, event["fighter"], hp=0, count=0)
        case {"type": "initiative_set"}:
            for fighter, initiative in zip(event["order"], event["initiative"], strict=True):
                view = with_fighter(view, fighter, initiative=initiative)
            return view | {"order": event["order"]}
        case {"type": "turn_began"}:
            return view | {"next": event["fighter"], "round": event["round"]}
        case {"type": "fight_ended"}:
            return view | {"next": None}
    return view
