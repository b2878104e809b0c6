"""Requests that get exactly one reply, over a link that may lose any packet.

A call is retried until its timeout, as long as it gets no answer or `unavailable`. An action
therefore waits out a failover here, and goes through as soon as its fight has a new owner.
"""

import asyncio
import itertools
from collections.abc import Callable
from dataclasses import dataclass

from fracas.actors.messages import UNAVAILABLE, Message, Reply, Verdict, no_reply
from fracas.actors.runtime import Runtime
from fracas.net.bus.envelopes import unpack_verdict
from fracas.net.bus.transport import Link, Packet
from fracas.store.records import pack

MAX_CALLS = 100_000
TIMEOUT_SECONDS = 5
RESEND_SECONDS = 1
SWEEP_SECONDS = 0.05
MAX_BACKOFF_SECONDS = 0.25
FALLBACK_EVERY_SECONDS = 2


@dataclass(slots=True, eq=False)
class Call:
    rpc: "Rpc"
    reply_to: str
    reply: Reply
    retry: Callable[["Call"], None] | None
    fallback: Callable[["Call"], None] | None
    deadline: float
    due: float
    fallback_due: float = 0
    backoff: float = SWEEP_SECONDS
    unanswered: bool = False

    def send(self, subject: str, message: Message) -> None:
        self.unanswered = True
        if self.retry:
            self.due = min(self.deadline, self.rpc.now() + RESEND_SECONDS)
        self.rpc.link.send(subject, pack(message), self.reply_to)

    def receive(self, verdict: Verdict) -> None:
        """Take the verdict of any attempt, however late. The first definite one is the reply."""
        self.unanswered = False
        if self.retry and verdict == UNAVAILABLE:
            self.due = min(self.due, self.rpc.now() + self.backoff)
        else:
            self.end(verdict)

    def end(self, verdict: Verdict) -> None:
        if self.rpc.pending.pop(self.reply_to, None):
            self.reply(verdict)

    def fall_back(self) -> None:
        if self.fallback and self.fallback_due <= (now := self.rpc.now()):
            self.fallback_due = now + FALLBACK_EVERY_SECONDS
            self.fallback(self)


class Rpc:
    def __init__(self, runtime: Runtime, link: Link, inbox: str) -> None:
        self.now = runtime.now
        self.link = link
        self.pending: dict[str, Call] = {}
        self._reply_subjects = (f"{inbox}.{number}" for number in itertools.count())
        self._drops = runtime.metrics.drops
        link.subscribe(f"{inbox}.*", self._receive)
        runtime.supervise(self._sweep)

    def call(
        self,
        attempt: Callable[[Call], None],
        reply: Reply,
        *,
        timeout: float = TIMEOUT_SECONDS,
        retry: bool = True,
        fallback: Callable[[Call], None] | None = None,
    ) -> None:
        """`attempt` sends the call or gives it a verdict. `fallback` runs when nobody answers."""
        if len(self.pending) >= MAX_CALLS:
            self._drops.labels("bus_backlog").inc()
            reply(UNAVAILABLE)
            return
        reply_to, end = next(self._reply_subjects), self.now() + timeout
        call = Call(self, reply_to, reply, attempt if retry else None, fallback, end, end)
        self.pending[reply_to] = call
        attempt(call)

    def reply_to(self, packet: Packet) -> Reply:
        """Make the reply to another node's call."""
        if not packet.reply_to:
            return no_reply
        return lambda verdict: self.link.send(packet.reply_to, pack(verdict))

    def _receive(self, packet: Packet) -> None:
        if call := self.pending.get(packet.subject):
            if not packet.data:
                call.receive(UNAVAILABLE)
                call.fall_back()
            elif verdict := unpack_verdict(packet.data):
                call.receive(verdict)
            else:  # A retry would only get the same unknown verdict.
                call.end(UNAVAILABLE)

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            now = self.now()
            for call in [call for call in self.pending.values() if call.due <= now]:
                if call.deadline <= now or call.retry is None:
                    call.end(UNAVAILABLE)
                elif call.reply_to in self.pending:
                    if call.unanswered:
                        call.fall_back()
                    call.due = call.deadline
                    call.backoff = min(call.backoff * 2, MAX_BACKOFF_SECONDS)
                    call.retry(call)
