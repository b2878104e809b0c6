"""The protocol as a JSON Schema. `make protocol` publishes it and derives the TypeScript types."""

import json
from typing import Any

import msgspec

from fracas.net.wire.replies import ServerMessage
from fracas.net.wire.requests import AnyRequest


def protocol_schema() -> dict[str, Any]:
    (request, message), definitions = msgspec.json.schema_components([AnyRequest, ServerMessage])
    # msgspec adds OpenAPI's `discriminator`, which strict validators refuse.
    unions = {
        "ClientMessage": {"anyOf": request["anyOf"]},
        "ServerMessage": {"anyOf": message["anyOf"]},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": "Generated from net/wire by `make protocol`. Do not edit.",
        "title": "Message",
        "description": "A message of the Fracas protocol, version 1.",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in unions],
        "$defs": unions | spelt_out(definitions),
    }


def spelt_out(schema: Any) -> Any:
    """Say "any value" and "any map" outright: type generators misread the short forms."""
    if schema in ({}, {"default": None}):
        return True
    if schema == {"type": "object"}:
        return schema | {"additionalProperties": True}
    if isinstance(schema, dict):
        return {key: spelt_out(value) for key, value in schema.items()}
    if isinstance(schema, list):
        return [spelt_out(value) for value in schema]
    return schema


if __name__ == "__main__":
    print(json.dumps(protocol_schema(), indent=2))
