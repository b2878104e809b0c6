"""Who is on a connection: a guest, a player whom the studio vouches for, or the studio itself."""

import hmac
import secrets
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

import jwt
import msgspec
from jwt.algorithms import get_default_algorithms
from msgspec import Struct

from fracas.engine import FracasError
from fracas.engine.errors import unknown
from fracas.net.errors import RequestError
from fracas.net.settings import Access
from fracas.net.wire.requests import Hello, Int32, PlayerId
from fracas.store import players
from fracas.store.players import Player
from fracas.store.query import Store, StoreUnavailable

MIN_SECRET_LENGTH = 32
CLOCK_LEEWAY_SECONDS = 5
# A guest's last visit is written only this often, so that a mass reconnect costs no writes.
GUEST_SEEN_INTERVAL_MS = 86_400_000

# Ordinary spelling needs these invisible ones: joiners, Mongolian's vowel separator, flags' tags.
_SPELLING_FORMATS = {0x200C, 0x200D, 0x180E, *range(0xE0020, 0xE0080)}
# These draw nothing: Hangul's fillers and the empty Braille cell.
_FILLERS = frozenset("\u115f\u1160\u3164\uffa0\u2800")


class _Claims(Struct):
    sub: PlayerId
    name: str | None = None
    level: Int32 | None = None
    owns: dict[str, frozenset[str]] | frozenset[str] | None = None


@dataclass(frozen=True, slots=True)
class Identity:
    """`owns` is by mode or for all modes; None allows anything.

    A spectator has no `player`. `account` is whom the token stands for, even while spectating.
    """

    player: Player | None = None
    account: str | None = None
    backend: bool = False
    level: int | None = None
    owns: dict[str, frozenset[str]] | frozenset[str] | None = None

    def owned_in(self, mode: str) -> frozenset[str] | None:
        return self.owns.get(mode, frozenset()) if isinstance(self.owns, dict) else self.owns


class Authenticator:
    def __init__(self, access: Access) -> None:
        self._access = access

    async def admit(
        self, hello: Hello, store: Store, max_name: int, now_ms: int
    ) -> tuple[Identity, str | None]:
        """The client's identity, and the token that gets it back. Raises `RequestError`."""
        token, backend_key, jwt_key = hello.token, self._access.backend_key, self._access.jwt_key
        if token is None:
            if hello.spectate:
                return Identity(), None
            return await self._new_guest(hello.name, store, max_name, now_ms)
        if backend_key and hmac.compare_digest(token.encode(), backend_key.encode()):
            return Identity(backend=not hello.spectate), None
        if jwt_key and token.count(".") == 2:
            claims = self._verified(token, jwt_key)
            known = await store.read(players.by_id(claims.sub))
        else:
            known = await self._known_guest(token, store, now_ms)
            claims = _Claims(known.id)
        if hello.spectate:
            return Identity(account=claims.sub), None
        wanted = hello.name if claims.name is None else claims.name
        name = None if wanted is None else checked_name(wanted, max_name)
        player = Player(claims.sub, name or (known.name if known else "Player"))
        if player != known:
            await store.write(players.save(player))
        return Identity(player, player.id, level=claims.level, owns=claims.owns), token

    async def _known_guest(self, token: str, store: Store, now_ms: int) -> Player:
        guest = await store.read(players.guest(_hashed(token))) if self._access.guests else None
        if guest is None:
            raise RequestError("unauthorized", "this server does not know that token")
        if guest.seen_ms is not None and now_ms - guest.seen_ms > GUEST_SEEN_INTERVAL_MS:
            with suppress(StoreUnavailable):  # A full disk must not keep it from its fight.
                await store.write(players.see_guest(guest.player.id, now_ms))
        return guest.player

    async def _new_guest(
        self, name: str | None, store: Store, max_name: int, now_ms: int
    ) -> tuple[Identity, str]:
        if not self._access.guests:
            raise RequestError("unauthorized", "this server takes no guests: send a token")
        number, token = secrets.token_hex(8), f"guest_{secrets.token_urlsafe(32)}"
        name = f"Guest {number[:4]}" if name is None else checked_name(name, max_name)
        player = Player(f"guest-{number}", name)
        await store.write(players.add_guest(player, _hashed(token), now_ms))
        return Identity(player, player.id), token

    def _verified(self, token: str, key: str) -> _Claims:
        try:
            claims = jwt.decode(
                token,
                key,
                algorithms=[self._access.jwt_algorithm],
                audience=self._access.jwt_audience,
                leeway=CLOCK_LEEWAY_SECONDS,
                options={"require": ["exp", "sub", "aud"]},
            )
            # The claims pass through JSON again, which refuses text that is not valid Unicode.
            return msgspec.json.decode(msgspec.json.encode(claims), type=_Claims)
        except (jwt.PyJWTError, ValueError, RecursionError) as error:
            raise RequestError("unauthorized", f"the token is not valid: {error}") from None


def check_access(access: Access) -> None:
    """Raises `FracasError` for a key that cannot keep anyone out, or if nobody could come in."""
    if access.backend_key is not None and len(access.backend_key) < MIN_SECRET_LENGTH:
        raise FracasError(f"the backend key must have {MIN_SECRET_LENGTH} characters or more")
    if access.jwt_key is not None:
        _check_key(access.jwt_key, access.jwt_algorithm)
    elif not access.guests:
        raise FracasError("with guests off and no JWT key, nobody could play")


def _check_key(key: str, algorithm_name: str) -> None:
    algorithms = get_default_algorithms()
    del algorithms["none"]
    if algorithm_name not in algorithms:
        raise FracasError(unknown("JWT algorithm", algorithm_name, algorithms))
    if "PRIVATE KEY-----" in key:
        raise FracasError("the JWT key is a private key: give the server the public one")
    algorithm = algorithms[algorithm_name]
    try:
        weakness = algorithm.check_key_length(algorithm.prepare_key(key))
    except (jwt.PyJWTError, ValueError, TypeError) as error:
        raise FracasError(f"the JWT key does not suit {algorithm_name}: {error}") from None
    if weakness:
        raise FracasError(f"the JWT key is too short: {weakness}")


def checked_name(name: str, max_length: int) -> str:
    name = unicodedata.normalize("NFC", name)
    for character in name:
        category = unicodedata.category(character)
        if category in ("Cc", "Cf", "Cs", "Zl", "Zp") and ord(character) not in _SPELLING_FORMATS:
            code = f"U+{ord(character):04X}"
            raise RequestError("bad_message", f"a name cannot hold the control character {code}")
    name = name.strip()
    if all(c in _FILLERS or unicodedata.category(c) in ("Cf", "Zs", "Mn") for c in name):
        raise RequestError("bad_message", "a name cannot be blank")
    if len(name) > max_length:
        raise RequestError("bad_message", f"a name can have at most {max_length} characters")
    return name


def _hashed(token: str) -> bytes:
    """Tokens are 256 random bits, so a fast hash with no salt is enough."""
    return sha256(token.encode()).digest()
