"""The settings that the gateway reads. `actors/settings.py` says how one is declared."""

from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Annotated

from fracas.actors.settings import DAY, Flag
from fracas.engine import FracasError


@dataclass(frozen=True, kw_only=True, repr=False)
class Access:
    HEADING = "Players"

    guests: Annotated[bool, Flag("Let players in without an account.")] = True
    jwt_key: Annotated[str | None, Flag("The secret, or PEM public key, that checks tokens.")] = (
        None
    )
    jwt_algorithm: Annotated[str, Flag("The one algorithm accepted with --jwt-key.")] = "HS256"
    jwks_url: Annotated[str | None, Flag("Where a provider publishes its token keys.")] = None
    jwt_issuer: Annotated[str | None, Flag("The `iss` that tokens must have.")] = None
    jwt_audience: Annotated[str, Flag("The `aud` that tokens must have.")] = "fracas"
    backend_key: Annotated[
        str | None, Flag("The token that the studio's backend signs in with.")
    ] = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Limits:
    HEADING = "Limits"

    max_message_bytes: Annotated[int, Flag("A client's message.", 256)] = 16_384
    max_nesting: Annotated[int, Flag("Levels in a message.", 4, 100)] = 16
    max_requests_per_second: Annotated[int, Flag("A connection's, accepted actions aside.", 1)] = 50
    hello_seconds: Annotated[float, Flag("The time to say hello.", 0.1, DAY)] = 10
    heartbeat_seconds: Annotated[
        float, Flag("A link silent for 2.5 of these is closed.", 0.1, DAY)
    ] = 15
    max_connections: Annotated[int, Flag("In all.", 1)] = 20_000
    max_connections_per_address: Annotated[int, Flag("From one address.", 1)] = 100
    exempt_loopback: Annotated[bool, Flag("Spare loopback the limits by address.")] = True
    trusted_proxies: Annotated[
        str, Flag("Networks whose X-Forwarded-For is believed, with commas between.")
    ] = ""
    max_fights: Annotated[int, Flag("Live fights here, and as many slow ones.", 1)] = 20_000
    max_fights_per_player: Annotated[int, Flag("Live fights of a player.", 1)] = 4
    max_slow_fights_per_player: Annotated[int, Flag("Its slow fights, counted apart.", 1)] = 24
    max_subscriptions: Annotated[int, Flag("Fights that a connection watches.", 1)] = 32
    max_name_length: Annotated[int, Flag("Characters in a name.", 1)] = 32
    max_backlog_bytes: Annotated[int, Flag("Waiting for one reader.", 1024)] = 2**20

    def proxy_networks(self) -> list[IPv4Network | IPv6Network]:
        try:
            return [ip_network(text) for text in self.trusted_proxies.replace(",", " ").split()]
        except ValueError as error:
            raise FracasError(f"--trusted-proxies: {error}") from None
