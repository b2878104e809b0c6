"""A second reading of a request that did not fit its type, for game engines' JSON libraries.

It goes by the requests' own types, so it covers every field of every request.
"""

from functools import cache
from typing import Any

import msgspec
from msgspec.inspect import DictType, IntType, ListType, StructType, Type, UnionType, type_info

INT32 = range(-(2**31), 2**31)

_described = cache(type_info)


def convert(fields: object, kind: Any) -> Any:
    """Like `msgspec.convert`, with `3.0` as 3, `[]` as an empty map, and `""` or nil as not set."""
    return msgspec.convert(_mended(fields, _described(kind)), kind)


def whole(number: float) -> int | float:
    return int(number) if number.is_integer() and int(number) in INT32 else number


def _mended(value: Any, kind: Type) -> Any:
    for option in kind.types if isinstance(kind, UnionType) else [kind]:
        match option, value:
            case IntType(), float() if value.is_integer():
                return int(value)
            case StructType() | DictType(), []:
                return {}
            case ListType(item_type=item_type), list():
                return [_mended(item, item_type) for item in value]
            case DictType(value_type=value_type), dict():
                return {key: _mended(item, value_type) for key, item in value.items()}
            case StructType(tag=tag, fields=fields), dict() if (
                value.get("type", tag) == tag or not tag
            ):
                mended = dict(value)
                for field in fields:
                    if not field.required and value.get(field.name) in ("", None):
                        mended.pop(field.name, None)
                    elif field.name in value:
                        mended[field.name] = _mended(value[field.name], field.type)
                return mended
    return value
