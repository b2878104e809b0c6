"""Checking a JWT, with the studio's own key or with the keys that its provider publishes."""

import asyncio
import math
import os
import re
from http.client import HTTPException
from typing import Any

import jwt
import msgspec
from jwt.algorithms import get_default_algorithms
from msgspec import Struct

from fracas.actors import log
from fracas.engine import FracasError
from fracas.engine.errors import unknown
from fracas.net.errors import RequestError
from fracas.net.settings import Access
from fracas.net.wire.requests import Int32, PlayerId

CLOCK_LEEWAY_SECONDS = 5
KEYS_TTL_SECONDS = 300
FETCH_SECONDS = 4
# After a fetch that fails, or lacks the key that a token names, there is none for this long.
FETCH_PAUSE_SECONDS = 5

# A slash alone does not make a path, because random secrets in base64 have them too.
_PATH_OR_URL = re.compile(
    r"""
    [A-Za-z]+://.*                              # a URL
    | (\.\.?|~|[A-Za-z]:|\$\{?[A-Z_]+\}?)[/\\].*  # ./key, ~/key, C:\key or $HOME/key
    | /[A-Z]?[a-z]{3,}/.*                       # /etc/Fracas/key
    | [a-z0-9_.:-]*[/\\][a-z0-9_.:/\\-]*        # secrets/jwt_key
    | .*\.(pem|pub|key|crt|cer|der|json|jwks?|txt)
    """,
    re.VERBOSE,
)


class Claims(Struct):
    """`name` may be anything, since a player must not be locked out by its provider's choice."""

    sub: PlayerId
    name: Any = None
    level: Int32 | None = None
    owns: dict[str, frozenset[str]] | frozenset[str] | None = None


class Verifier:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._keys = PublishedKeys(access.jwks_url) if access.jwks_url else access.jwt_key

    def takes(self, token: str) -> bool:
        return self._keys is not None and token.count(".") == 2

    async def claims(self, token: str) -> Claims:
        """Raises `RequestError`: `unauthorized`, or `unavailable` if there are no keys yet."""
        try:
            key: jwt.PyJWK | str
            if isinstance(self._keys, PublishedKeys):
                key = await self._keys.named(jwt.get_unverified_header(token).get("kid"))
                algorithm = key.algorithm_name
            else:
                key, algorithm = self._keys or "", self._access.jwt_algorithm
            claims = jwt.decode(
                token,
                key,
                algorithms=[algorithm],
                audience=self._access.jwt_audience,
                issuer=self._access.jwt_issuer,
                leeway=CLOCK_LEEWAY_SECONDS,
                options={"require": ["exp", "sub", "aud"], "enforce_minimum_key_length": True},
            )
            name = claims.pop("name", None)
            # The claims pass through JSON again, which refuses text that is not valid Unicode.
            checked = msgspec.json.decode(msgspec.json.encode(claims), type=Claims)
        except (jwt.PyJWTError, ValueError, RecursionError) as error:
            raise RequestError("unauthorized", f"the token is not valid: {error}") from None
        checked.name = name
        return checked


class PublishedKeys:
    """A provider's JWKS. All who wait share one fetch, and a failed one keeps the last keys.

    PyJWT's own cache would lock every player out while the provider is down.
    """

    def __init__(self, url: str) -> None:
        # Some providers' firewalls refuse Python's default User-Agent.
        self._client = jwt.PyJWKClient(
            url, cache_jwk_set=False, headers={"User-Agent": "fracas"}, timeout=FETCH_SECONDS
        )
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._current = False
        self._expires_at = self._paused_until = -math.inf
        self._fetching: asyncio.Task[None] | None = None

    async def named(self, kid: str | None) -> jwt.PyJWK:
        now = asyncio.get_running_loop().time()
        if (kid not in self._keys or now > self._expires_at) and now >= self._paused_until:
            self._fetching = self._fetching or asyncio.create_task(self._fetch(kid))
            await asyncio.wait([self._fetching], timeout=FETCH_SECONDS)
        if kid in self._keys:
            return self._keys[kid]
        if self._current:
            raise RequestError("unauthorized", "the token's `kid` names no key of the provider")
        raise RequestError("unavailable", "the sign-in keys cannot be fetched", FETCH_PAUSE_SECONDS)

    async def _fetch(self, wanted: str | None) -> None:
        clock = asyncio.get_running_loop().time
        self._current = False
        try:
            keys = await asyncio.to_thread(self._client.get_signing_keys)
        except (jwt.PyJWTError, OSError, HTTPException, ValueError) as error:
            log.error("cannot fetch --jwks-url", cause=str(error))
        else:
            # With a published secret, anyone could sign.
            self._keys = {key.key_id: key for key in keys if key.key_type != "oct"}
            self._current, self._expires_at = True, clock() + KEYS_TTL_SECONDS
        finally:
            self._fetching = None
            if not (self._current and wanted in self._keys):
                self._paused_until = clock() + FETCH_PAUSE_SECONDS


def check_keys(access: Access) -> None:
    """Raises `FracasError`, which never quotes a key, for one that cannot keep anyone out."""
    if access.jwks_url is not None:
        if access.jwt_key is not None:
            raise FracasError("give --jwt-key or --jwks-url, not both")
        if not re.fullmatch(r"https?://[^\s/]+\S*", access.jwks_url):
            raise FracasError("--jwks-url must be an https:// URL")
    elif access.jwt_key is not None:
        _check_key(access.jwt_key, access.jwt_algorithm)
    elif access.jwt_issuer is not None:
        raise FracasError("--jwt-issuer needs --jwks-url or --jwt-key")


def _check_key(key: str, algorithm_name: str) -> None:
    algorithms = get_default_algorithms()
    del algorithms["none"]
    if algorithm_name not in algorithms:
        raise FracasError(unknown("JWT algorithm", algorithm_name, algorithms))
    if "PRIVATE KEY-----" in key:
        raise FracasError("the JWT key is a private key: give the server the public one")
    if _PATH_OR_URL.fullmatch(key.strip()) or os.path.lexists(key):
        raise FracasError(
            "the JWT key looks like a path or a URL, and must be the key itself: for a file, set"
            ' FRACAS_JWT_KEY="$(cat FILE)", and for a provider\'s keys, give --jwks-url'
        )
    algorithm = algorithms[algorithm_name]
    try:
        weakness = algorithm.check_key_length(algorithm.prepare_key(key))
    except (jwt.PyJWTError, ValueError, TypeError) as error:
        raise FracasError(f"the JWT key does not suit {algorithm_name}: {error}") from None
    if weakness:
        raise FracasError(f"the JWT key is too short: {weakness}")
