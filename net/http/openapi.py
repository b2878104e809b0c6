"""The HTTP API's requests and status codes, and its OpenAPI document, made from the handlers."""

from http import HTTPStatus
from importlib.metadata import version
from typing import Any, get_type_hints

import msgspec

from fracas.net.handlers import FOR_ANYONE, FOR_BACKEND, HANDLERS
from fracas.net.wire.replies import Error
from fracas.net.wire.schema import spelt_out

REQUESTS = {str(kind.__struct_config__.tag): kind for kind in FOR_BACKEND | FOR_ANYONE}

# Any other error is a bad request.
STATUSES = {
    "unauthorized": HTTPStatus.UNAUTHORIZED,
    "banned": HTTPStatus.FORBIDDEN,
    "not_found": HTTPStatus.NOT_FOUND,
    "conflict": HTTPStatus.CONFLICT,
    "illegal": HTTPStatus.CONFLICT,
    "stale": HTTPStatus.CONFLICT,
    "rate_limited": HTTPStatus.TOO_MANY_REQUESTS,
    "internal": HTTPStatus.INTERNAL_SERVER_ERROR,
    "full": HTTPStatus.SERVICE_UNAVAILABLE,
    "unavailable": HTTPStatus.SERVICE_UNAVAILABLE,
}


def openapi_document() -> dict[str, Any]:
    replies = {kind: get_type_hints(HANDLERS[kind])["return"] for kind in REQUESTS.values()}
    kinds = [Error, *replies, *replies.values()]
    references, schemas = msgspec.json.schema_components(
        kinds, ref_template="#/components/schemas/{name}"
    )
    schemas = spelt_out(schemas)
    content = {
        kind: {"content": {"application/json": {"schema": reference}}}
        for kind, reference in zip(kinds, references, strict=True)
    }
    paths = {}
    for name, kind in REQUESTS.items():
        # The path says what the socket's `type` does, and HTTP pairs replies without an `id`.
        schema = schemas[kind.__name__]
        del schema["properties"]["type"], schema["properties"]["id"]
        schema["required"].remove("type")
        operation = {
            "operationId": name,
            "description": schema.get("description", ""),
            "requestBody": {"required": bool(schema["required"])} | content[kind],
            "responses": {
                "200": {"description": "The reply."} | content[replies[kind]],
                "default": {"description": "An error."} | content[Error],
            },
        }
        paths[f"/api/{name}"] = {"post": operation}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Fracas", "version": version("fracas")},
        "paths": paths,
        "security": [{"backend_key": []}],
        "components": {
            "schemas": schemas,
            "securitySchemes": {"backend_key": {"type": "http", "scheme": "bearer"}},
        },
    }
