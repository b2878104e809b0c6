"""The C# client's message classes, which `make protocol` derives from the JSON Schema.

A class that a client sends gets a constructor, and one that it receives gets properties.
"""

from collections.abc import Iterator
from html import escape
from json import dumps
from typing import Any, TypeAlias

from fracas.net.wire.schema import protocol_schema

Schema: TypeAlias = Any

SCALARS = {"string": "string", "integer": "long", "number": "double", "boolean": "bool"}
DEFINITIONS: dict[str, Schema] = protocol_schema()["$defs"]


def source() -> str:
    lines = [
        "// Generated from the protocol's schema by `make protocol`. Do not edit.",
        "#nullable enable",
        "using System.Collections.Generic;",
        "using System.Linq;",
        "",
        "namespace Fracas",
        "{",
        *(f"    {line}".rstrip() for line in _classes()),
        "}",
    ]
    return "\n".join(lines)


def _classes() -> Iterator[str]:
    sent, received = (_named_in(DEFINITIONS[each]) for each in ("ClientMessage", "ServerMessage"))
    for name in sorted(sent | received):
        schema, kind = DEFINITIONS[name], _class_of(name)
        if summary := schema.get("description"):
            yield f"/// <summary>{escape(' '.join(summary.split()), quote=False)}</summary>"
        yield f"public sealed class {kind} : {_base_of(name)}"
        yield "{"
        if name in sent:
            yield from _constructor(kind, schema)
        if name in received:
            yield f"    internal {kind}(Json json) : base(json) {{ }}"
            for field, shape in _fields(schema).items():
                reading = _reading(shape, f'Json["{field}"]')
                yield f"    public {_type_of(shape)} {_pascal(field)} => {reading};"
        yield from ("}", "")
    yield from ("public partial class Message", "{")
    yield '    internal static Message From(Json json) => (string?)json["type"] switch'
    yield "    {"
    for name in sorted(received):
        if tag := _tag(DEFINITIONS[name]):
            yield f'        "{tag}" => new {_class_of(name)}(json),'
    yield from ("        _ => new Message(json),", "    };", "}")


def _constructor(kind: str, schema: Schema) -> Iterator[str]:
    fields, required = _fields(schema), schema.get("required", ())
    parameters = [f"{_type_of(fields[name])} {_camel(name)}" for name in fields if name in required]
    parameters += [
        f"{_type_of(shape).rstrip('?')}? {_camel(name)} = null"
        for name, shape in fields.items()
        if name not in required
    ]
    yield f"    public {kind}({', '.join(parameters)}) : base(new Json())"
    yield "    {"
    if tag := _tag(schema):
        yield f'        Json["type"] = "{tag}";'
    for name in fields:
        setting = f'Json["{name}"] = Json.Of({_camel(name)});'
        guard = "" if name in required else f"if ({_camel(name)} is not null) "
        yield f"        {guard}{setting}"
    yield "    }"


def _type_of(shape: Schema) -> str:
    match _without_null(shape):
        case {"$ref": reference}:
            kind = _class_of(_name(reference))
        case {"type": "array", "items": item} if item:
            kind = f"IReadOnlyList<{_type_of(item)}>"
        case {"type": str(scalar)} if scalar in SCALARS:
            kind = SCALARS[scalar]
        case {"enum": [str(), *_]}:
            kind = "string"
        case _:
            return "Json"
    return kind if _without_null(shape) is shape else f"{kind}?"


def _reading(shape: Schema, json: str) -> str:
    kind = _type_of(shape)
    if kind == "Json":
        return json
    if kind.endswith("?"):
        return f"{json}.IsNull ? default({kind}) : {_reading(_without_null(shape), json)}"
    if "$ref" in shape:
        return f"new {kind}({json})"
    if "items" in shape:
        item = f"item{kind.count('<')}"
        return f"{json}.Items.Select({item} => {_reading(shape['items'], item)}).ToList()"
    if shape.get("default"):  # The server leaves out a field that has its default.
        return f"{json}.IsNull ? {dumps(shape['default'])} : ({kind}){json}!"
    return f"({kind}){json}!"


def _without_null(shape: Schema) -> Schema:
    match shape:
        case {"anyOf": [other, {"type": "null"}] | [{"type": "null"}, other]}:
            return other
    return shape


def _named_in(schema: Schema) -> set[str]:
    """The definitions that a schema refers to, directly or not."""
    match schema:
        case {"$ref": reference}:
            return {_name(reference)} | _named_in(DEFINITIONS[_name(reference)])
        case dict():
            return _named_in(list(schema.values()))
        case list():
            return set().union(*map(_named_in, schema))
    return set()


def _fields(schema: Schema) -> dict[str, Schema]:
    """All but those that the client itself fills in and reads."""
    own = ("type", "id", "re") if _tag(schema) else ()
    return {name: shape for name, shape in schema["properties"].items() if name not in own}


def _tag(schema: Schema) -> str | None:
    tags = schema["properties"].get("type", {}).get("enum", ())
    return tags[0] if len(tags) == 1 else None


def _base_of(name: str) -> str:
    for union, base in ("ClientMessage", "Request"), ("ServerMessage", "Message"):
        if any(_name(member["$ref"]) == name for member in DEFINITIONS[union]["anyOf"]):
            return base
    return "Data"


def _class_of(name: str) -> str:
    """The suffix keeps a class apart from its own members, and from an engine's classes."""
    return name.rpartition("__")[2] + _base_of(name)


def _name(reference: str) -> str:
    return reference.rpartition("/")[2]


def _pascal(field: str) -> str:
    return field.title().replace("_", "")


def _camel(field: str) -> str:
    """The `@` allows a field that is a keyword, as `private` is."""
    return f"@{field[0]}{_pascal(field)[1:]}"


if __name__ == "__main__":
    print(source())
