"""What an entity can do in its turn. Each action but the first spends TP or MP, so turns end."""

import msgspec
from msgspec import Struct

from fracas.engine import Action, IllegalAction, unknown
from fracas.engine.royale.board import Cell, disc, distance, on_board
from fracas.engine.royale.entity import Entity
from fracas.engine.royale.field import EQUIP_COST, Field

END_TURN: Action = {"type": "end_turn"}


def move(cell: Cell) -> Action:
    return {"type": "move", "cell": list(cell)}


def equip(weapon: str) -> Action:
    return {"type": "equip", "weapon": weapon}


def use_on(item: str, target: Entity) -> Action:
    return {"type": "use", "item": item, "target": target.id}


def use_at(item: str, cell: Cell) -> Action:
    return {"type": "use", "item": item, "cell": list(cell)}


class _Sent(Struct, tag_field="type", forbid_unknown_fields=True):
    pass


class _EndTurn(_Sent, tag="end_turn"):
    pass


class _Move(_Sent, tag="move"):
    cell: Cell


class _Equip(_Sent, tag="equip"):
    weapon: str


class _Use(_Sent, tag="use"):
    item: str
    target: str | None = None
    cell: Cell | None = None


class _Parsed(Struct):
    """msgspec keeps what it learns of a struct's type, but studies a bare union at every call."""

    action: _EndTurn | _Move | _Equip | _Use


def listed(field: Field, actor: Entity) -> list[Action]:
    """Every valid action, but for uses on an empty cell that summon nothing."""
    actions = [END_TURN, *(move(cell) for cell in field.reach(actor) if cell != actor.cell)]
    if not actor.tp_left:
        return actions
    actions += [equip(weapon) for weapon in actor.weapons if weapon != actor.weapon]
    here = actor.cell
    others = [(distance(here, cell), entity) for cell, entity in field.occupants.items()]
    for name in (actor.weapon, *actor.chips):
        if name is None or field.why_unready(actor, name):
            continue
        item = field.items[name]
        nearest, furthest = item.range
        if item.summons:
            cells = disc(here, furthest)
            actions += [
                use_at(name, c) for c in cells if not field.why_off_target(actor, item, here, c)
            ]
        else:
            actions += [
                use_on(name, entity)
                for away, entity in others
                if nearest <= away <= furthest
                and not field.why_off_target(actor, item, here, entity.cell)
            ]
    return actions


def checked(field: Field, actor: Entity, sent: object) -> Action:
    """A valid action in one form, a use naming its cell. Raises `IllegalAction` with the reason."""
    try:
        action = msgspec.convert({"action": sent}, _Parsed).action
    except (msgspec.ValidationError, UnicodeError) as error:
        raise IllegalAction(
            f"an action is end_turn, move, equip or use: {str(error)[:120]}"
        ) from None
    match action:
        case _Move(cell):
            _refuse(_why_no_move(field, actor, cell))
            return move(cell)
        case _Equip(weapon):
            _refuse(_why_no_equip(actor, weapon))
            return equip(weapon)
        case _Use(name):
            _refuse(_why_not_in_hand(actor, name) or field.why_unready(actor, name))
            aim = _aim(field, action)
            _refuse(field.why_off_target(actor, field.items[name], actor.cell, aim))
            return use_at(name, aim)
    return END_TURN


def _refuse(reason: str | None) -> None:
    if reason:
        raise IllegalAction(reason)


def _why_no_move(field: Field, actor: Entity, cell: Cell) -> str | None:
    if not on_board(cell):
        return "that cell is off the board"
    if cell in field.blocked:
        return "that cell is an obstacle" if cell in field.obstacles else "that cell is taken"
    if cell not in field.reach(actor):
        return f"that cell is beyond the {actor.mp_left} MP left"
    return None


def _why_no_equip(actor: Entity, weapon: str) -> str | None:
    if weapon not in actor.weapons:
        return unknown("weapon", weapon, actor.weapons) if actor.weapons else "it has no weapon"
    if weapon == actor.weapon:
        return f"{weapon} is already in hand"
    if actor.tp_left < EQUIP_COST:
        return f"changing weapon needs {EQUIP_COST} TP"
    return None


def _why_not_in_hand(actor: Entity, name: str) -> str | None:
    if name == actor.weapon or name in actor.chips:
        return None
    if name in actor.weapons:
        return f"{name} is not in hand: equip it first"
    return unknown("item", name, (*actor.weapons, *actor.chips))


def _aim(field: Field, use: _Use) -> Cell:
    if use.target is None and use.cell is not None:
        return use.cell
    if use.target is None or use.cell is not None:
        raise IllegalAction("a use takes either a target or a cell")
    if use.target not in field.living:
        raise IllegalAction(f"no living entity is {use.target[:40]!r}")
    return field.living[use.target].cell
