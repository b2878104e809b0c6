"""A PostgreSQL URL, as hosts hand it out for libpq, turned into what asyncpg takes.

asyncpg sends each parameter that it does not know to the server, which refuses it as a setting.
"""

import os
import ssl
from typing import Any
from urllib.parse import parse_qsl, urlencode

from fracas.engine import FracasError
from fracas.store.urls import public_part

# Options of libpq and of other drivers. The store has its own time limits and pools in their place.
IGNORED = frozenset(
    {
        *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
        *("tcp_user_timeout", "load_balance_hosts", "fallback_application_name"),
        *("channel_binding", "gssencmode", "sslcompression", "sslsni", "client_encoding"),
        *("connection_limit", "pool_timeout", "pgbouncer", "supa", "uselibpqcompat"),
    }
)


class PostgresUrl:
    """`hosts` has a URL for each host, so that one that is silent can be timed out alone."""

    def __init__(self, url: str) -> None:
        """Raises `FracasError`, which never quotes a password."""
        self.place = public_part(url)
        address, _, query = url.partition("?")
        start, _, rest = address.partition("://")
        authority, slash, database = rest.partition("/")
        user, at, hosts = authority.rpartition("@")
        try:
            # To libpq a plus sign is not a space.
            pairs = query.strip("&").replace("+", "%2B")
            given = dict(parse_qsl(pairs, strict_parsing=True))
            self.options = _tls_options(given)
            self.timeout = max(0, int(given.pop("connect_timeout", 0)))
        except OSError as error:
            raise FracasError(f"cannot read a certificate for {self.place}: {error}") from None
        except ValueError:
            raise FracasError(f"cannot read the parameters in the URL of {self.place}") from None
        if "," in hosts + given.get("host", ""):
            given.setdefault("target_session_attrs", "read-write")
        kept = urlencode({name: value for name, value in given.items() if name not in IGNORED})
        self.hosts = [
            f"{start}://{user}{at}{host}{slash}{database}?{kept}" for host in hosts.split(",")
        ]


def _tls_options(given: dict[str, str]) -> dict[str, Any]:
    if given.get("gssencmode") == "require":
        raise FracasError("Fracas cannot do gssencmode=require: use sslmode=verify-full")
    roots = given.get("sslrootcert", os.environ.get("PGSSLROOTCERT"))
    # asyncpg has no channel binding. Checking the certificate and its name keeps out the same
    # impostor. As in libpq, `system` implies that check too.
    if roots != "system" and given.get("channel_binding") != "require":
        return {}
    context = ssl.create_default_context(cafile=None if roots == "system" else roots)
    if "sslcert" in given:
        context.load_cert_chain(given["sslcert"], given.get("sslkey"), given.get("sslpassword"))
    return {"ssl": context}
