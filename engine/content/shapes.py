"""Validating values against a mode's types. msgspec stops at the first fault; this finds all."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from msgspec import inspect

from fracas.engine.content.findings import quoted
from fracas.engine.errors import unknown

Trail: TypeAlias = tuple[str | int, ...]
Complain: TypeAlias = Callable[[Trail, str], None]
Number: TypeAlias = inspect.IntType | inspect.FloatType

MAX_KEYWORD_LENGTH = 200


def as_keyword(name: str) -> str:
    """A keyword whatever its case, accents and spacing: `Sale Price` is `sale_price`."""
    if len(name) > MAX_KEYWORD_LENGTH:  # Normalising a long text can be very slow.
        return name
    return re.sub(r"[\s_.\-\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())


def by_spelling(keywords: Iterable[object]) -> dict[str, Any]:
    return {as_keyword(str(keyword)): keyword for keyword in keywords}


def bare(shape: inspect.Type) -> inspect.Type:
    """Without its metadata or its `| None`: no file can hold a None."""
    if isinstance(shape, inspect.Metadata):
        return bare(shape.type)
    if isinstance(shape, inspect.UnionType):
        others = [each for each in shape.types if not isinstance(each, inspect.NoneType)]
        return bare(others[0]) if len(others) == 1 else shape
    return shape


def expected(shape: inspect.Type) -> str:
    """What fits, in a designer's words."""
    match shape := bare(shape):
        case inspect.IntType():
            return f"a whole number{_range_of(shape)}"
        case inspect.FloatType():
            return f"a number{_range_of(shape)}"
        case inspect.BoolType():
            return "true or false"
        case inspect.StrType():
            return "some text"
        case inspect.LiteralType():
            return f"one of {', '.join(map(str, shape.values))}"
        case inspect.TupleType():
            return f"a list of {len(shape.item_types)} values"
        case inspect.CollectionType():
            return "a list"
        case inspect.StructType() | inspect.DictType():
            return "a group of settings"
    return "a value"


def conformed(value: Any, shape: inspect.Type, trail: Trail, complain: Complain) -> Any:
    """The value with its keywords spelled as the mode does. Rare types are left to msgspec."""
    written, shape = shape, bare(shape)
    match shape, value:
        case inspect.StructType(tag=None, array_like=False) as struct, dict():
            return _struct(value, struct, trail, complain)
        case inspect.DictType() as mapping, dict():
            return _mapping(value, mapping, trail, complain)
        case inspect.CollectionType() as collection, list():
            check_length(len(value), collection, "entries", trail, complain)
            return _items(value, [collection.item_type] * len(value), trail, complain)
        case inspect.TupleType(item_types=shapes), list() if len(value) == len(shapes):
            return _items(value, shapes, trail, complain)
        case inspect.LiteralType(values=keywords), str():
            if value in keywords:
                return value
            if as_keyword(value) in (spellings := by_spelling(keywords)):
                return spellings[as_keyword(value)]
            complain(trail, unknown("value", value, map(str, keywords)))
        case inspect.StrType() as text, str():
            check_length(len(value), text, "characters", trail, complain)
            if text.pattern and not re.search(text.pattern, value):
                form = _description(written) or f"of the form {text.pattern}"
                complain(trail, f"{quoted(value)} must be {form}")
        case _ if not _fits(value, shape):
            advice = ": write it without quotes" if _is_quoted_by_mistake(value, shape) else ""
            complain(trail, f"expected {expected(shape)}, not {quoted(value)}{advice}")
    return value


def check_length(
    length: int,
    shape: inspect.StrType | inspect.CollectionType | inspect.DictType,
    unit: str,
    trail: Trail,
    complain: Complain,
) -> None:
    least, most = shape.min_length or 0, shape.max_length
    if length < least:
        complain(trail, f"too few {unit}: {length}, where the least is {least}")
    elif most is not None and length > most:
        complain(trail, f"too many {unit}: {length}, where the limit is {most}")


def _struct(
    given: Mapping[str, Any], struct: inspect.StructType, trail: Trail, complain: Complain
) -> dict[str, Any]:
    fields = {field.encode_name: field for field in struct.fields}
    values = {}
    for key, value in given.items():
        if key in fields:
            values[key] = conformed(value, fields[key].type, (*trail, key), complain)
        else:
            complain(trail, unknown("setting", key, fields))
    for key, field in fields.items():
        if field.required and key not in given:
            complain((*trail, key), f"it is missing: give {expected(field.type)}")
    return values


def _mapping(
    given: Mapping[str, Any], mapping: inspect.DictType, trail: Trail, complain: Complain
) -> dict[Any, Any]:
    check_length(len(given), mapping, "entries", trail, complain)
    named = isinstance(bare(mapping.key_type), inspect.StrType | inspect.LiteralType)
    values = {}
    for written, value in given.items():
        key = conformed(written, mapping.key_type, trail, complain) if named else written
        if key in values:
            complain(trail, f"{quoted(key)} is given twice")
        values[key] = conformed(value, mapping.value_type, (*trail, written), complain)
    return values


def _items(
    values: Iterable[Any], shapes: Iterable[inspect.Type], trail: Trail, complain: Complain
) -> list[Any]:
    return [
        conformed(value, shape, (*trail, index), complain)
        for index, (value, shape) in enumerate(zip(values, shapes, strict=True))
    ]


def _fits(value: Any, shape: inspect.Type) -> bool:
    match shape:
        case inspect.IntType():
            return type(value) is int and _within(value, shape)
        case inspect.FloatType():
            return type(value) in (int, float) and abs(value) < math.inf and _within(value, shape)
        case inspect.BoolType():
            return type(value) is bool
        case inspect.LiteralType():
            return value in shape.values
        case inspect.StructType():
            return isinstance(value, list if shape.array_like else dict)
        case inspect.StrType() | inspect.CollectionType() | inspect.TupleType():
            return False
    return not isinstance(shape, inspect.DictType)


def _is_quoted_by_mistake(value: Any, shape: inspect.Type) -> bool:
    return isinstance(value, str) and isinstance(shape, Number | inspect.BoolType)


def _within(number: float, shape: Number) -> bool:
    return (
        (shape.ge is None or number >= shape.ge)
        and (shape.gt is None or number > shape.gt)
        and (shape.le is None or number <= shape.le)
        and (shape.lt is None or number < shape.lt)
    )


def _range_of(shape: Number) -> str:
    bounds = {"from": shape.ge, "above": shape.gt, "up to": shape.le, "under": shape.lt}
    return "".join(f" {word} {bound}" for word, bound in bounds.items() if bound is not None)


def _description(shape: inspect.Type) -> str | None:
    schema = shape.extra_json_schema if isinstance(shape, inspect.Metadata) else None
    return schema.get("description") if schema else None
