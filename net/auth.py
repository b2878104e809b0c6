"""Who is on a connection: a guest, a player whom the studio vouches for, or the studio itself."""

import hmac
import re
import secrets
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256

from fracas.engine import FracasError
from fracas.engine.player_names import is_reserved, without_invisibles
from fracas.net.errors import RequestError
from fracas.net.settings import Access
from fracas.net.tokens import Claims, Verifier, check_keys
from fracas.net.wire.requests import Hello
from fracas.store import players
from fracas.store.players import Account, Ban, Player
from fracas.store.query import Store, StoreUnavailable

MIN_SECRET_LENGTH = 32
# A guest's last visit is written only this often, so that a mass reconnect costs no writes.
GUEST_SEEN_INTERVAL_MS = 86_400_000

# Ordinary spelling needs these invisible ones: joiners, Mongolian's vowel separator, flags' tags.
_SPELLING_FORMATS = {0x200C, 0x200D, 0x180E, *range(0xE0020, 0xE0080)}
# Normalising takes quadratic time, so a name is measured first. No character has more parts.
_MOST_PARTS = 4
_LONGEST_EMAIL = 320
_EMAIL = re.compile(r"\S@[^\s@]+\.\w")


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
        self._verifier = Verifier(access)
        self.takes_jwts = bool(access.jwt_key or access.jwks_url)

    async def admit(
        self, hello: Hello, store: Store, max_name: int, now_ms: int
    ) -> tuple[Identity, str | None]:
        """The client's identity, and the token that gets it back. Raises `RequestError`."""
        token = hello.token
        if token is None:
            if hello.spectate:
                return Identity(), None
            return await self._new_guest(hello.name, store, max_name, now_ms)
        if self.is_backend_key(token):
            return Identity(backend=not hello.spectate), None
        if self._verifier.takes(token):
            claims = await self._verifier.claims(token)
            known = await store.read(players.account(claims.sub))
        else:
            known = await self._known_guest(token, store, now_ms)
            claims = Claims(known.player.id)
        if hello.spectate:
            return Identity(account=claims.sub), None
        if known and (ban := known.ban_at(now_ms)):
            raise ban_error(ban)
        if known and known.renamed:
            return Identity(known.player, claims.sub, level=claims.level, owns=claims.owns), token
        name = known.player.name if known else ""
        if _is_blank(name) or is_reserved(name):  # An earlier release let it in.
            name = ""
        if claims.name is not None:
            offered = (tidied_name(each, max_name) for each in (claims.name, hello.name, name))
            name = next(filter(None, offered), "")
        elif hello.name is not None:
            name = checked_name(hello.name, max_name)
        player = Player(claims.sub, name or "Player")
        if known is None or player != known.player:
            await store.write(players.save(player))
        return Identity(player, player.id, level=claims.level, owns=claims.owns), token

    def is_backend_key(self, token: str) -> bool:
        key = self._access.backend_key
        # An HTTP header may hold bytes that are not UTF-8.
        sent = token.encode(errors="surrogateescape")
        return key is not None and hmac.compare_digest(sent, key.encode())

    async def _known_guest(self, token: str, store: Store, now_ms: int) -> Account:
        guest = await store.read(players.guest(_hashed(token))) if self._access.guests else None
        if guest is None:
            raise RequestError("unauthorized", "this server does not know that token")
        if guest.seen_ms is not None and now_ms - guest.seen_ms > GUEST_SEEN_INTERVAL_MS:
            with suppress(StoreUnavailable):  # A full disk must not keep it from its fight.
                await store.write(players.see_guest(guest.player.id, now_ms))
        return guest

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


def ban_error(ban: Ban) -> RequestError:
    """Not `unauthorized`, at which a client would drop its token and come back as a new guest."""
    term = "for good"
    if ban.until_ms is not None:
        term = f"until {datetime.fromtimestamp(ban.until_ms / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"
    why = f": {ban.reason}" if ban.reason else ""
    refusal = RequestError("banned", f"you are banned {term}{why}")
    refusal.error.until_ms = ban.until_ms
    return refusal


def check_access(access: Access) -> None:
    """Raises `FracasError` for a key that cannot keep anyone out, or if nobody could come in."""
    if access.backend_key is not None and len(access.backend_key) < MIN_SECRET_LENGTH:
        raise FracasError(f"the backend key must have {MIN_SECRET_LENGTH} characters or more")
    check_keys(access)
    if not (access.guests or access.jwt_key or access.jwks_url):
        raise FracasError("with guests off and no --jwt-key or --jwks-url, nobody could play")


def checked_name(name: str, max_length: int) -> str:
    """A name that a client chose. Raises `RequestError` with what to change."""
    too_long = f"a name can have at most {max_length} characters"
    if len(name.strip()) > max_length * _MOST_PARTS:
        raise RequestError("bad_message", too_long)
    if control := next(filter(_is_control, name), None):
        code = f"U+{ord(control):04X}"
        raise RequestError("bad_message", f"a name cannot hold the control character {code}")
    name = unicodedata.normalize("NFC", name.strip())
    if _is_blank(name):
        raise RequestError("bad_message", "a name cannot be blank")
    if len(name) > max_length:
        raise RequestError("bad_message", too_long)
    if is_reserved(name):
        raise RequestError("bad_message", "that name is kept for a bot or an erased player")
    return name


def tidied_name(name: object, max_length: int) -> str:
    """What can be shown of a name that a provider chose, which may be nothing."""
    if not isinstance(name, str):
        return ""
    name = " ".join(name.split())[: max_length * _MOST_PARTS + _LONGEST_EMAIL]
    name = "".join(character for character in name if not _is_control(character))
    if _EMAIL.search(name):
        return ""
    name = unicodedata.normalize("NFC", name.strip())[:max_length].strip()
    return "" if _is_blank(name) or is_reserved(name) else name


def _is_control(character: str) -> bool:
    category = unicodedata.category(character)
    return category in ("Cc", "Cf", "Cs", "Zl", "Zp") and ord(character) not in _SPELLING_FORMATS


def _is_blank(name: str) -> bool:
    return all(unicodedata.category(c) in ("Cf", "Zs", "Mn") for c in without_invisibles(name))


def _hashed(token: str) -> bytes:
    """Tokens are 256 random bits, so a fast hash with no salt is enough."""
    return sha256(token.encode()).digest()
