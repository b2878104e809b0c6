"""What viewers see of a fight. Events state new values, so `after` knows no rules."""

from fracas.engine import Data, Event, View, with_fighter

FIGHTER_IDS = ("a1", "a2", "a3", "b1", "b2", "b3")
PLACE_OF = {fighter: place for place, fighter in enumerate(FIGHTER_IDS)}


def after(view: View, event: Event) -> View:
    match event["type"]:
        case "attacked":
            return _after_attack(view, event)
        case "skill_cast":
            view = with_fighter(view, event["fighter"], cooldown=event["cooldown"])
            turns = view["fighters"][PLACE_OF[event["target"]]]["buff_turns"]
            if event["turns"]:
                turns = turns | {event["buff"]: event["turns"]}
            return _with_buffs(view, event["target"], event, buff_turns=turns)
        case "lp_changed":
            return with_fighter(view, event["fighter"], lp=event["lp"])
        case "buff_ended":
            return _with_buffs(view, event["fighter"], event)
        case "round_ended":
            return view | {"round": event["round"] + 1}
        case "fight_ended":
            return view | {"next": None}
    return view


def _after_attack(view: View, event: Event) -> View:
    """This runs every turn, so it copies the view once however many sheets change."""
    fighters = view["fighters"].copy()
    target = PLACE_OF[event["target"]]
    fighters[target] = fighters[target] | {"lp": event["lp"]}
    for timer in ("cooldown", "buff_turns"):
        if timer in event:
            attacker = PLACE_OF[event["fighter"]]
            fighters[attacker] = fighters[attacker] | {timer: event[timer]}
    turn = view["turn"] + 1 if event["next"] else view["turn"]
    return view | {"fighters": fighters, "next": event["next"], "turn": turn}


def _with_buffs(view: View, bearer: str, event: Event, **more: Data) -> View:
    return with_fighter(view, bearer, buffs=event["buffs"], counts_as=event["counts_as"], **more)
