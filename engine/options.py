"""The options that a mode offers for each fight, such as a map or a boss."""

from typing import Any

import msgspec

from fracas.engine.errors import FracasError, unknown
from fracas.engine.mode import AnyMode, Data


def check_options_type(mode: AnyMode) -> None:
    """A queue's fights use the defaults, and clients are shown the schema."""
    try:
        if mode.options_type is not None:
            msgspec.structs.fields(mode.options_type)
            msgspec.json.schema(mode.options_type)
            plain_options(mode.options_type())
    except TypeError as error:
        raise FracasError(
            f"{mode.name}: options_type must be a msgspec Struct of plain data, "
            f"with a default for every field: {error}"
        ) from None


def checked_options(mode: AnyMode, content: Any, wish: Data | None) -> Data | None:
    """What a client asks for, with the defaults filled in; None if the mode has no options.

    Raises `FracasError`, naming the option.
    """
    if mode.options_type is None:
        if wish:
            raise FracasError(f"options: {mode.name} has none")
        return None
    known = [field.encode_name for field in msgspec.structs.fields(mode.options_type)]
    for name in wish or ():
        if name not in known:
            raise FracasError(f"options: {unknown('option', name, known)}")
    try:
        options = msgspec.convert(wish or {}, mode.options_type)
    except msgspec.ValidationError as error:
        raise FracasError(f"options: {error}".replace("`$", "`$.options")) from None
    for path, cause in mode.option_problems(content, options):
        raise FracasError(f"{'.'.join(map(str, ('options', *path)))}: {cause}")
    return plain_options(options)


def plain_options(options: msgspec.Struct) -> Data:
    """The options as they come back from storage."""
    return msgspec.json.decode(msgspec.json.encode(options), type=Data)
