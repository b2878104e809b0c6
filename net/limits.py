"""The counters that enforce the limits on requests, connections, room codes and emotes."""

from collections import Counter
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from fracas.actors.expiring import Expiring
from fracas.net.settings import Limits

WRONG_CODES_PER_MINUTE = 10
EMOTES_PER_TEN_SECONDS = 5


class TokenBucket:
    """Allows `rate` requests a second, of which two seconds' worth can be saved up.

    Refused requests are counted too, to tell a client that is a little fast from one that floods.
    """

    __slots__ = ("_at", "_rate", "_refused", "_tokens")

    SAVED_SECONDS = 2
    ABUSIVE_SECONDS = 20

    def __init__(self, rate: float, now: float) -> None:
        self._rate = rate
        self._tokens = rate * self.SAVED_SECONDS
        self._refused = 0.0
        self._at = now

    def spend(self, now: float) -> float:
        """Take a token and return 0, or else return the seconds until there is one."""
        earned, self._at = (now - self._at) * self._rate, now
        self._tokens = min(self._tokens + earned, self._rate * self.SAVED_SECONDS)
        self._refused = max(0, self._refused - earned)
        if self._tokens >= 1:
            self._tokens -= 1
            return 0
        self._refused += 1
        return (1 - self._tokens) / self._rate

    @property
    def abused(self) -> bool:
        return self._refused > self._rate * self.ABUSIVE_SECONDS


def address_in(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies write the port too, as in `203.0.113.7:50000` and `[2001:db8::1]:443`."""
    for host in text, text.rpartition(":")[0]:
        with suppress(ValueError):
            address = ip_address(host.strip("[]"))
            return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
    return None


class Addresses:
    """Connections by client address. An IPv6 client is its /64, all of which it can use."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._proxies = limits.proxy_networks()
        self._connections: Counter[str] = Counter()

    def of(self, peer: str, forwarded_for: str = "") -> str | None:
        """Whom to count a connection against, or None for nobody.

        Only the hops that trusted proxies added are believed: a client can write the others.
        """
        for hop in (peer, *reversed(forwarded_for.split(",") if forwarded_for else ())):
            address = address_in(hop.strip())
            if address is None:
                return "unreadable"
            if any(address in network for network in self._proxies):
                continue
            if address.is_loopback and self._limits.exempt_loopback:
                return None
            if isinstance(address, IPv6Address):
                return str(IPv6Network((int(address), 64), strict=False))
            return str(address)
        return None

    def count(self, address: str | None) -> int:
        return self._connections[address] if address else 0

    def enter(self, address: str | None) -> None:
        if address:
            self._connections[address] += 1

    def leave(self, address: str | None) -> None:
        if address:
            self._connections[address] -= 1
            if not self._connections[address]:
                del self._connections[address]


class SlidingWindow:
    """Allows each name to be counted `most` times in any so many `seconds`."""

    def __init__(self, most: int, seconds: float) -> None:
        self._most = most
        self._seconds = seconds
        self._times: Expiring[list[float]] = Expiring(seconds)

    def wait(self, names: list[str], now: float) -> float:
        """The seconds until all of these are allowed again."""
        self._times.expire(now)
        records = (self._times.get(name) or [] for name in names)
        waits = (times[0] + self._seconds - now for times in records if len(times) >= self._most)
        return max(0, max(waits, default=0))

    def count(self, names: list[str], now: float) -> None:
        for name in names:
            times = [*(self._times.get(name) or []), now]
            self._times.put(name, times[-self._most :], now)
