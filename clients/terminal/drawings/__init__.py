"""A module for each mode, named after it, whose `DRAWING` is a subclass of `Drawing`."""

from importlib import import_module
from pkgutil import iter_modules

from fracas.clients.terminal.drawing import Drawing
from fracas.engine import Data

__all__: list[str] = []


def drawing_for(mode: str) -> Drawing:
    """The mode's own drawing, or else the plain one. The name may come from any server."""
    if mode not in {module.name for module in iter_modules(__path__)}:
        return Drawing()
    drawing: Drawing = import_module(f"{__name__}.{mode}").DRAWING()
    return drawing


def resolve_loadout(loadout: object, mode: str, catalog: Data) -> object:
    """Words, as typed at the mode's menu, become a loadout. Anything else already is one."""
    return drawing_for(mode).loadout(catalog, loadout) if isinstance(loadout, str) else loadout
