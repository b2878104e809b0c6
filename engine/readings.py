"""What a client means by an action, a loadout or options that a game engine's JSON library wrote.

Unity writes a field that is not set as `""`, and others as `null`. Lua drops a `null`, and cannot
tell an empty map from an empty list. Only a mode knows its own shapes, so it is offered each
reading in turn.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, TypeVar

from msgspec import ValidationError

from fracas.engine.errors import FracasError
from fracas.engine.mode import Game

# Each doubles the number of readings. Any further ones are read as the last of these is.
MAX_DOUBTFUL_EMPTIES = 5

_UNSET = (None, "")
_EMPTY: tuple[object, ...] = ([], {})

T = TypeVar("T")


def accepted(check: Callable[[Any], T], sent: object) -> T:
    """What `check` makes of the first reading that it does not refuse."""
    refusals: list[Exception] = []
    for reading in _readings(sent):
        try:
            return check(reading)
        except FracasError as refusal:
            refusals.append(refusal)
    # A complaint about a type may be about the reading. Any other is about what was meant.
    raise min(refusals, key=lambda refusal: isinstance(refusal.__context__, ValidationError))


def action_meant(game: Game, fighter: str, sent: object) -> object:
    """The action as a client with none of these habits sends it. Raises `IllegalAction`."""
    legal, essence = game.legal(fighter), _without(_UNSET + _EMPTY, sent)
    if sent in legal:
        return sent
    for listed in legal:
        if _without(_UNSET + _EMPTY, listed) == essence:
            return listed

    def valid(reading: object) -> object:
        game.validate(fighter, reading)
        return reading

    return accepted(valid, sent)


def same_action(one: object, other: object) -> bool:
    return bool(_without(_UNSET + _EMPTY, one) == _without(_UNSET + _EMPTY, other))


def has_unset_field(action: object) -> bool:
    return type(action) is dict and (None in action.values() or "" in action.values())


def without_unset(sent: object) -> object:
    return None if sent == "" else _without(_UNSET, sent)


def _without(blanks: tuple[object, ...], value: Any) -> Any:
    if type(value) is dict:
        fields = ((key, _without(blanks, item)) for key, item in value.items())
        return {key: item for key, item in fields if item not in blanks}
    if type(value) is list:
        items = [_without(blanks, item) for item in value]
        return {} if not items and items in blanks else items
    return value


def _readings(sent: object) -> Iterator[object]:
    bare = without_unset(sent)
    for value in [bare] if bare == sent else [bare, sent]:
        places = count()
        yield _swapped(value, 0, places)
        for choice in range(1, 2 ** min(next(places), MAX_DOUBTFUL_EMPTIES)):
            yield _swapped(value, choice, count())


def _swapped(value: Any, choice: int, places: Iterator[int]) -> Any:
    """Each bit of `choice` turns one empty list into a map, or one empty map into a list."""
    if value in _EMPTY and choice >> min(next(places), MAX_DOUBTFUL_EMPTIES - 1) & 1:
        return {} if value == [] else []
    if type(value) is dict:
        return {key: _swapped(item, choice, places) for key, item in value.items()}
    if type(value) is list:
        return [_swapped(item, choice, places) for item in value]
    return value
