"""Whether a request or a hero's choice still makes sense when the arena comes to it."""

from fracas.actors.messages import (
    DONE,
    NOT_YOUR_FIGHT,
    NOT_YOUR_PROMPT,
    STALE_PROMPT,
    Abandon,
    Answer,
    Concede,
    Done,
    PlaceOrder,
    PlayerRequest,
    Refused,
    SwitchAutopilot,
)
from fracas.engine.commands import Abort, Act, Command, Forfeit, Order, SetAutopilot
from fracas.engine.fight import AUTOPILOT, PLAYER, Fight

TOO_MANY = Refused("full", "too many orders and autopilot switches: each action allows one more")


def still_stands(fight: Fight, act: Act) -> bool:
    """False if another command overtook a hero's choice on its way to the arena."""
    side = fight.side_of(act.fighter)
    if side is None or fight.prompts.get(act.fighter) != act.prompt:
        return False
    if act.by == "order":
        return bool(fight.orders.get(act.fighter) == act.action)
    return act.by == "timeout" or fight.control[side] is not PLAYER


def command_for(fight: Fight, request: PlayerRequest) -> Command | Done | Refused:
    """The command that a request stands for, or its answer if there is nothing to run."""
    side = fight.setup.side_of(request.player)
    if side is None:
        return NOT_YOUR_FIGHT
    if isinstance(request, Answer):
        return _act_for(fight, side, request)
    match request:
        case Concede():
            return DONE if side in fight.sides_out else Forfeit(side)
        case Abandon():
            seats = enumerate(fight.setup.seats)
            only_bots = all(seat.bot or each in fight.sides_out for each, seat in seats)
            return Abort() if only_bots and not fight.setup.rated else DONE
        case _ if side in fight.sides_out:
            return Refused("stale", "you are out of the fight")
        case SwitchAutopilot(on=on):
            wanted = AUTOPILOT if on else PLAYER
            if fight.control[side] is wanted:
                return DONE
            return TOO_MANY if on and fight.spare_requests[side] <= 0 else SetAutopilot(side, on)
        case PlaceOrder():
            return _order_for(fight, side, request)


def _act_for(fight: Fight, side: int, answer: Answer) -> Act | Refused:
    for fighter, prompt in fight.prompts.items():
        if prompt == answer.prompt:
            if fight.side_of(fighter) != side:
                return NOT_YOUR_PROMPT
            if fight.control[side] is not AUTOPILOT:
                return Act(prompt, fighter, answer.action, "player")
    return STALE_PROMPT


def _order_for(fight: Fight, side: int, order: PlaceOrder) -> Command | Done | Refused:
    fighter = order.fighter
    if all(sheet["id"] != fighter for sheet in fight.view["fighters"]):
        return Refused("not_found", "the fight has no such fighter")
    if fight.side_of(fighter) != side:
        return Refused("not_yours", "that fighter is not yours")
    if fighter in fight.fallen:
        return Refused("stale", "that fighter has been defeated")
    if fight.acted_at.get(fighter, 0) > order.after:
        return Refused("stale", f"that fighter has acted since event {order.after}")
    if fight.orders.get(fighter) == order.action:
        return DONE
    if order.action is not None and fight.spare_requests[side] <= 0:
        return TOO_MANY
    return Order(fighter, order.action)
