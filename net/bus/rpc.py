"""Requests that get exactly one reply, over a bus that promises nothing.

A call is tried again while it is met with silence or `unavailable`, up to its patience. So an
action rides out a failover here, and goes through as soon as the fight has a new owner.
"""

import asyncio
import itertools
from collections.abc import Callable
from typing import TypeAlias

from nats.aio.msg import Msg

from fracas.actors.messages import UNAVAILABLE, Message, Reply, Verdict
from fracas.actors.runtime import Runtime
from fracas.net.bus.envelopes import unpack_verdict
from fracas.net.bus.link import Link
from fracas.store.records import pack

MAX_CALLS = 100_000
PATIENCE_SECONDS = 5
SILENCE_SECONDS = 1
SWEEP_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 0.25
FALLBACK_EVERY_SECONDS = 2

Step: TypeAlias = Callable[["Call"], None]


class Call:
    __slots__ = (
        "attempt",
        "due",
        "fallback",
        "fallback_due",
        "give_up",
        "number",
        "pause",
        "reply",
        "rpc",
        "silent",
    )

    def __init__(
        self, rpc: "Rpc", attempt: Step | None, fallback: Step | None, reply: Reply, end: float
    ) -> None:
        self.rpc = rpc
        self.number = next(rpc.numbers)
        self.attempt = attempt
        self.fallback = fallback
        self.reply = reply
        self.give_up = self.due = end
        self.fallback_due = 0.0
        self.pause = SWEEP_SECONDS
        self.silent = False

    def send(self, subject: str, message: Message) -> None:
        self.silent = True
        if self.attempt:
            self.due = min(self.give_up, self.rpc.now() + SILENCE_SECONDS)
        self.rpc.link.send(subject, pack(message), f"{self.rpc.inbox}.{self.number}")

    def hear(self, verdict: Verdict) -> None:
        """From any attempt, however late. The first that is definite is the reply."""
        self.silent = False
        if self.attempt and verdict == UNAVAILABLE:
            self.due = min(self.due, self.rpc.now() + self.pause)
        else:
            self.end(verdict)

    def end(self, verdict: Verdict) -> None:
        if self.rpc.open.pop(self.number, None):
            self.reply(verdict)

    def fall_back(self) -> None:
        if self.fallback and self.fallback_due <= (now := self.rpc.now()):
            self.fallback_due = now + FALLBACK_EVERY_SECONDS
            self.fallback(self)


class Rpc:
    def __init__(self, runtime: Runtime, link: Link, inbox: str) -> None:
        self.now = runtime.now
        self.link = link
        self.inbox = inbox
        self.numbers = itertools.count()
        self.open: dict[int, Call] = {}
        self._drops = runtime.metrics.drops
        link.listen(f"{inbox}.*", self._receive)
        runtime.supervise(self._sweep)

    def make(
        self,
        attempt: Step,
        reply: Reply,
        *,
        patience: float = PATIENCE_SECONDS,
        again: bool = True,
        fallback: Step | None = None,
    ) -> None:
        """`attempt` sends the call, or has it `hear` a verdict. `fallback` is for want of one."""
        if len(self.open) >= MAX_CALLS:
            self._drops.labels("bus_backlog").inc()
            reply(UNAVAILABLE)
            return
        call = Call(self, attempt if again else None, fallback, reply, self.now() + patience)
        self.open[call.number] = call
        attempt(call)

    def answer(self, message: Msg) -> Reply:
        """The reply to another node's call."""
        subject = message.reply
        return lambda verdict: self.link.send(subject, pack(verdict))

    def _receive(self, message: Msg) -> None:
        if call := self.open.get(int(message.subject.rpartition(".")[2])):
            if message.data:
                call.hear(unpack_verdict(message.data))
            else:  # NATS's own answer: nobody listens.
                call.hear(UNAVAILABLE)
                call.fall_back()

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            now = self.now()
            for call in [call for call in self.open.values() if call.due <= now]:
                if call.give_up <= now or call.attempt is None:
                    call.end(UNAVAILABLE)
                elif call.number in self.open:
                    if call.silent:
                        call.fall_back()
                    call.due, call.pause = call.give_up, min(call.pause * 2, LONGEST_PAUSE_SECONDS)
                    call.attempt(call)
