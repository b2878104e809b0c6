"""Keeping a waiting player's loadout valid when a reload or a deploy changes the rulebook."""

from msgspec.structs import replace

from fracas.actors import log
from fracas.actors.messages import COULD_NOT_START, Entrant, Refused
from fracas.actors.node import Node
from fracas.engine import BadLoadout


def rechecked(node: Node, entrant: Entrant) -> Entrant | None:
    """The entrant as the current rulebook fields it. If that refuses, the player is told."""
    book, wish = node.rulebooks.current[entrant.mode], entrant.wish
    if wish is None or wish.rulebook == book.version:
        return entrant
    try:
        loadout = book.loadout(wish.loadout, wish.level)
    except BadLoadout as error:
        refusal = Refused("bad_loadout", f"the game has changed while you waited: {error}")
    except Exception as error:
        log.error("fight could not start", mode=entrant.mode, exc_info=error)
        refusal = COULD_NOT_START
    else:
        return replace(entrant, loadout=loadout, wish=replace(wish, rulebook=book.version))
    node.bus.notify(entrant.player.id, refusal)
    return None
