"""The studio's receiver, and requests to it that are signed as Standard Webhooks specifies.

Any part of its URL may be a credential, so no error or log line quotes it.
"""

import hmac
from base64 import b64decode, b64encode
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Self, TypeAlias
from urllib.parse import urlsplit

from fracas.engine import FracasError

MIN_SECRET_BYTES = 24
_ADVICE = "`echo whsec_$(openssl rand -base64 32)` makes one"

Post: TypeAlias = Callable[[dict[str, str], bytes], Awaitable[str | None]]
"""Sends headers and a body. Returns the cause if the receiver did not take them."""


class Receiver:
    def __init__(self, url: str, keys: list[bytes]) -> None:
        self._url = url
        self._keys = keys

    @classmethod
    def of(cls, url: str | None, secrets: str | None) -> Self | None:
        """None if webhooks are off. Raises `FracasError` for a setting that cannot work."""
        if not url:
            return None
        if not secrets:
            raise FracasError(f"--webhook-url needs a --webhook-secret: {_ADVICE}")
        return cls(_checked_url(url.strip()), [_key(text.strip()) for text in secrets.split(",")])

    def headers(self, webhook_id: str, unix_seconds: int, body: bytes) -> dict[str, str]:
        signed = f"{webhook_id}.{unix_seconds}.".encode() + body
        signatures = (b64encode(hmac.digest(key, signed, "sha256")).decode() for key in self._keys)
        return {
            "content-type": "application/json",
            "user-agent": "fracas",
            "webhook-id": webhook_id,
            "webhook-timestamp": str(unix_seconds),
            "webhook-signature": " ".join(f"v1,{signature}" for signature in signatures),
        }

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[Post]:
        # Imported here, because it takes a while to load.
        import aiohttp

        async def post(headers: dict[str, str], body: bytes) -> str | None:
            request = session.post(self._url, headers=headers, data=body, allow_redirects=False)
            try:
                async with request as response:
                    return None if 200 <= response.status < 300 else f"status {response.status}"
            except (aiohttp.ClientError, ValueError) as error:
                return type(error).__name__  # Its message may hold the URL.

        async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as session:
            yield post


def _checked_url(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    raise FracasError(
        "--webhook-url must be like https://HOST/PATH, with any of / ? # @ [ ] in a password"
        " percent-encoded"
    )


def _key(secret: str) -> bytes:
    text = secret.removeprefix("whsec_")
    with suppress(ValueError):
        key = b64decode(text + "=" * (-len(text) % 4), validate=True)
        if len(key) >= MIN_SECRET_BYTES:
            return key
    raise FracasError(
        f"--webhook-secret must be whsec_ and then {MIN_SECRET_BYTES} bytes or more in base64:"
        f" {_ADVICE}"
    )
