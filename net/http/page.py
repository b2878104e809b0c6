"""The browser page's files: read once at start, and answered from memory."""

import gzip
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from http import HTTPStatus
from importlib.resources.abc import Traversable
from pathlib import Path, PurePath
from urllib.parse import quote

from websockets.http11 import Request, Response

from fracas.engine.errors import FracasError
from fracas.engine.mode import AnyMode
from fracas.net.http.responses import respond

CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".woff2": "font/woff2",
}

# Trusted Types with no policy: the browser itself refuses to turn any string into markup.
CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'none'",
        *(f"{kind}-src 'self'" for kind in ("script", "style", "connect")),
        # A mode's drawing is a single file, so it holds its own pictures.
        *(f"{kind}-src 'self' data:" for kind in ("img", "font")),
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
        "require-trusted-types-for 'script'",
        "trusted-types 'none'",
    ]
)


@dataclass(frozen=True, slots=True)
class _File:
    content_type: str
    digest: str
    plain: bytes
    gzipped: bytes


def drawing_path(mode: str) -> str:
    return f"drawings/{quote(mode)}.js"


class Page:
    def __init__(self, folder: Traversable, modes: Iterable[AnyMode]) -> None:
        self._files = {
            f"/{entry.name}": _load(entry, content_type)
            for entry in folder.iterdir()
            if (content_type := CONTENT_TYPES.get(PurePath(entry.name).suffix))
        }
        self._files["/"] = self._files["/index.html"]
        for mode in modes:
            if mode.drawing:
                try:
                    file = _load(Path(mode.drawing), CONTENT_TYPES[".js"])
                except OSError as error:
                    raise FracasError(f"{mode.name}'s drawing cannot be read: {error}") from None
                self._files[f"/{drawing_path(mode.name)}"] = file

    def get(self, path: str, request: Request) -> Response | None:
        """None if the page has no such file."""
        if (file := self._files.get(path)) is None:
            return None
        gzipped = len(file.gzipped) < len(file.plain) and _accepts_gzip(request)
        response = respond(
            HTTPStatus.OK, file.gzipped if gzipped else file.plain, file.content_type
        )
        response.headers.update(
            {
                # Weak, since both encodings share it.
                "ETag": f'W/"{file.digest}"',
                "Cache-Control": "no-cache",
                "Vary": "Accept-Encoding",
                "Content-Security-Policy": CONTENT_SECURITY_POLICY,
                "Referrer-Policy": "no-referrer",
            }
        )
        if any(f'"{file.digest}"' in held for held in request.headers.get_all("If-None-Match")):
            unchanged = HTTPStatus.NOT_MODIFIED
            return Response(unchanged.value, unchanged.phrase, response.headers)
        if gzipped:
            response.headers["Content-Encoding"] = "gzip"
        return response


def _load(entry: Traversable, content_type: str) -> _File:
    body = entry.read_bytes()
    return _File(content_type, hashlib.sha256(body).hexdigest()[:16], body, gzip.compress(body, 6))


def _accepts_gzip(request: Request) -> bool:
    for offer in ",".join(request.headers.get_all("Accept-Encoding")).lower().split(","):
        coding, _, weight = offer.replace(" ", "").partition(";q=")
        if coding == "gzip":
            return not weight or weight.strip("0.") != ""
    return False
