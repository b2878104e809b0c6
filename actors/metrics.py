"""What `/metrics` reports. No label ever names a fight or a player."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, Counter, Gauge, Metric, ProcessCollector
from prometheus_client.core import HistogramMetricFamily
from prometheus_client.registry import Collector

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class Histogram(Collector):
    """For the loop's thread alone. The library's own takes two locks, which shows on every turn."""

    def __init__(self, name: str, meaning: str, registry: CollectorRegistry) -> None:
        self._name = name
        self._meaning = meaning
        self._counts = [0] * (len(_SECONDS) + 1)
        self._sum = 0.0
        registry.register(self)

    def observe(self, seconds: float) -> None:
        self._counts[bisect_left(_SECONDS, seconds)] += 1
        self._sum += seconds

    def collect(self) -> Iterator[HistogramMetricFamily]:
        bounds = [*(str(float(bound)) for bound in _SECONDS), "+Inf"]
        buckets = list(zip(bounds, accumulate(self._counts), strict=True))
        yield HistogramMetricFamily(self._name, self._meaning, buckets, self._sum)


class _Counter(Counter):
    """Leaves out the `_created` samples. The library's switch for that is process-wide."""

    def collect(self) -> Iterator[Metric]:
        for metric in super().collect():
            metric.samples = [one for one in metric.samples if not one.name.endswith("_created")]
            yield metric


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(f"fracas_{name}", meaning, registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return _Counter(f"fracas_{name}", meaning, labels, registry=registry)

        def seconds(name: str, meaning: str) -> Histogram:
            return Histogram(f"fracas_{name}_seconds", meaning, registry)

        self.ready = gauge("ready", "1 while /readyz is green")
        self.connections = gauge("connections", "Open sockets")
        self.fights = gauge("fights", "Live fights on this node")
        self.sleeping = gauge("sleeping", "Live fights on this node that are asleep")
        self.unrecovered = gauge("unrecovered", "Live fights on this node that await recovery")
        self.parked = gauge("parked", "Live fights on this node that wait for their rules")
        self.tickets = gauge("tickets", "Players in a queue or a room")
        self.actors = gauge("actors", "Living actors")
        self.mailbox_depth = gauge("mailbox_depth", "Messages in the fullest mailbox")
        self.journal_backlog = gauge("journal_backlog", "Entries that wait for a commit")
        self.webhook_backlog = gauge("webhook_backlog", "Webhooks that are still owed")
        self.webhook_age = gauge("webhook_age_seconds", "The age of the oldest that is owed")
        self.entries = counter("entries", "Entries committed to the journal")
        self.fights_ended = counter("fights_ended", "Fights that have ended", "reason")
        self.fights_lost = counter("fights_lost", "Fights that a fault or a limit has aborted")
        self.drops = counter("drops", "Connections closed and requests shed", "reason")
        self.failures = counter("failures", "Exceptions caught by supervision", "actor")
        self.nodes = gauge("nodes", "Serving nodes on this PostgreSQL, as this one last read")
        self.orphans = gauge("orphans", "Live fights that no node holds")
        self.matchmaker = gauge("matchmaker", "1 on the node that has the matchmaker")
        self.adoptions = counter("adoptions", "Fights taken over from other nodes")
        self.leases_lost = counter("leases_lost", "Times that this node has been expelled")
        self.bus_messages = counter("bus_messages", "Messages on NATS", "direction")
        self.turn_latency = seconds("turn_latency", "From reading an act to sending its ack")
        self.commit_latency = seconds("commit_latency", "One commit of the journal")
        self.loop_lag = seconds("loop_lag", "How late the event loop runs a timer")
