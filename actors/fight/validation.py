"""Whether a request or a choice still makes sense when the arena comes to it."""

from fracas.actors.messages import DONE, Concede, Done, PlaceOrder, Refused, SwitchAutopilot
from fracas.engine.commands import Act, Command, Forfeit, Order, SetAutopilot
from fracas.engine.fight import AUTOPILOT, PLAYER, Fight


def overtaken(fight: Fight, act: Act) -> bool:
    """Whether a choice lost its standing on its way, or while it waited for a commit."""
    side = fight.side_of(act.fighter)
    if side is None or fight.prompts.get(act.fighter) != act.prompt:
        return True
    match act.by:
        case "player":
            return fight.control[side] is AUTOPILOT
        case "autopilot":
            return fight.control[side] is PLAYER
        case "order":
            return bool(fight.orders.get(act.fighter) != act.action)
        case "timeout":
            return False


def check_places(places: list[object], sides: int) -> None:
    if len(places) != sides or not all(isinstance(place, int) for place in places):
        raise ValueError(f"an outcome needs a place for each of {sides} sides, not {places}")


def rule_on(
    fight: Fight, side: int, request: PlaceOrder | SwitchAutopilot | Concede
) -> Command | Done | Refused:
    """The command that a side's request stands for, or its answer if there is nothing to run."""
    if side in fight.sides_out:
        return (
            DONE if isinstance(request, Concede) else Refused("stale", "you are out of the fight")
        )
    match request:
        case Concede():
            return Forfeit(side)
        case SwitchAutopilot(on=on):
            wanted = AUTOPILOT if on else PLAYER
            return DONE if fight.control[side] is wanted else SetAutopilot(side, on)
        case PlaceOrder():
            return _rule_on_order(fight, side, request)


def _rule_on_order(fight: Fight, side: int, order: PlaceOrder) -> Command | Done | Refused:
    fighter = order.fighter
    if all(sheet["id"] != fighter for sheet in fight.view["fighters"]):
        return Refused("not_found", "the fight has no such fighter")
    if fight.side_of(fighter) != side:
        return Refused("not_yours", "that fighter is not yours")
    if fighter in fight.fallen:
        return Refused("stale", "that fighter has been defeated")
    if fight.acted_at.get(fighter, 0) > order.after:
        return Refused("stale", f"that fighter has acted since event {order.after}")
    return DONE if fight.orders.get(fighter) == order.action else Order(fighter, order.action)
