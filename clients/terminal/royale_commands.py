"""Parses the commands that a person types in the royale. The server decides what is legal."""

import re

from fracas.clients.royale import Battle, Cell, Entity
from fracas.clients.terminal.royale_board import letter
from fracas.engine import Action, FracasError
from fracas.engine.errors import unknown
from fracas.engine.royale.actions import equip, move, use_at

COMMANDS = (
    "move X Y    walk to a cell",
    "go WHO      walk towards B, or X Y",
    "flee        walk away from enemies",
    "ITEM WHO    use it on B, c1, or X Y",
    "equip ITEM  change weapon, for 1 TP",
    "end         end the turn",
)
VERBS = ("move", "go", "flee", "use", "equip", "end")


def label(entity: Entity) -> str:
    """What is typed to name an entity: a leek's letter, and any other's id."""
    return letter(entity.side) if entity.side is not None and not entity.owner else entity.id


def action_for(battle: Battle, typed: str) -> Action:
    """Raises `FracasError`, saying what is wrong."""
    me = battle.me
    carried = (*me.weapons, *me.chips)
    match typed.casefold().replace(",", " ").split():
        case ["end"]:
            return battle.end_turn()
        case ["move", *where]:
            return move(_place(battle, where))
        case ["go", *where]:
            return _or_else(battle.move_towards(_place(battle, where)), "you can get no nearer")
        case ["flee"]:
            return _or_else(battle.move_away_from(battle.enemies), "you can get no further away")
        case ["equip", weapon]:
            return equip(_completed(weapon, me.weapons, "weapon"))
        case ["use", item, *where]:
            return _use(battle, _completed(item, carried, "item"), where)
        case [verb, *_] if verb in VERBS:
            raise FracasError(f"that is not how {verb} is written: see the list of commands")
        case [item, *where]:
            return _use(battle, _completed(item, carried, "command or item", VERBS), where)
    raise FracasError("type a command, such as end")


def _use(battle: Battle, item: str, where: list[str]) -> Action:
    if where:
        return use_at(item, _place(battle, where))
    if battle.items[item].summons:
        return _or_else(battle.use(item), f"{item} cannot be used now")
    if battle.items[item].range[0] > 0:
        raise FracasError(f"name a target, as in: {item} {label(battle.enemies[0])}")
    return use_at(item, battle.me.cell)


def _place(battle: Battle, words: list[str]) -> Cell:
    if len(words) == 2 and all(re.fullmatch(r"[-+]?[0-9]{1,3}", word) for word in words):
        return int(words[0]), int(words[1])
    for entity in (battle.me, *battle.allies, *battle.enemies, *battle.chests):
        if words in ([label(entity).casefold()], [entity.id]):
            return entity.cell
    if words == ["me"]:
        return battle.me.cell
    raise FracasError("name a living entity as the table does, or a cell as two numbers: 3 -2")


def _completed(start: str, names: tuple[str, ...], what: str, also: tuple[str, ...] = ()) -> str:
    """A name may be cut short, as long as only one begins that way."""
    matching = [start] if start in names else [name for name in names if name.startswith(start)]
    if len(matching) > 1:
        raise FracasError(f"{start!r} could be {' or '.join(matching)}")
    if not matching:
        raise FracasError(unknown(what, start, (*also, *names)))
    return matching[0]


def _or_else(action: Action | None, cause: str) -> Action:
    if action is None:
        raise FracasError(cause)
    return action
