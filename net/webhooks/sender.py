"""Sending the webhooks that are owed, from the leading node.

A webhook stays in the store until the receiver has taken it. So a crash or a failover can repeat
one, and cannot lose one.
"""

import asyncio
from contextlib import suppress

from fracas.actors import log
from fracas.actors.jobs import POLL_SECONDS, run_job
from fracas.actors.node import Node
from fracas.net.webhooks.bodies import body_of
from fracas.net.webhooks.receiver import Post, Receiver
from fracas.store import jobs, webhooks
from fracas.store.query import StoreUnavailable
from fracas.store.webhooks import Webhook

AT_ONCE = 32
ANSWER_SECONDS = 15
MAX_PAUSE_SECONDS = 300
CATCH_UP_SECONDS = 0.02
MEASURE_SECONDS = 2
LOG_SECONDS = 60


class Sender:
    def __init__(self, node: Node, receiver: Receiver) -> None:
        self._node = node
        self._receiver = receiver
        # A webhook is under way until the outcome of its attempt is stored.
        self._under_way: set[str] = set()
        self._outcomes: list[tuple[Webhook, int | None]] = []
        self._failing = False
        self._next_log_at = 0.0

    async def start(self) -> None:
        """Call it before the node runs a fight, so that no result comes before the cursor."""
        node, runtime = self._node, self._node.runtime
        await node.store.write(jobs.register(webhooks.JOB))
        runtime.supervise(run_job, node, webhooks.JOB, webhooks.add_results)
        runtime.supervise(self._keep_sending)
        runtime.supervise(self._keep_measuring)

    async def _keep_sending(self) -> None:
        async with self._receiver.connected() as post:
            while True:
                with suppress(StoreUnavailable):
                    await self._store_outcomes()
                    if self._node.bus.leads() and len(self._under_way) < AT_ONCE:
                        await self._start_attempts(post)
                # A receiver that is down gets few attempts, however large the backlog.
                hurry = len(self._under_way) == AT_ONCE and not self._failing
                await asyncio.sleep(CATCH_UP_SECONDS if hurry else POLL_SECONDS)

    async def _store_outcomes(self) -> None:
        if outcomes := self._outcomes[:]:
            await self._node.store.write(webhooks.record_attempts(outcomes))
            del self._outcomes[: len(outcomes)]
            self._under_way -= {webhook.id for webhook, _ in outcomes}

    async def _start_attempts(self, post: Post) -> None:
        runtime = self._node.runtime
        for webhook in await self._node.store.read(webhooks.due(runtime.unix_ms(), AT_ONCE)):
            if webhook.id not in self._under_way and len(self._under_way) < AT_ONCE:
                self._under_way.add(webhook.id)
                runtime.start(self._attempt(webhook, post))

    async def _attempt(self, webhook: Webhook, post: Post) -> None:
        runtime, done = self._node.runtime, False
        try:
            cause = await self._send(webhook, post)
            done, self._failing = cause is None, cause is not None
            if cause and runtime.now() >= self._next_log_at:
                self._next_log_at = runtime.now() + LOG_SECONDS
                log.warning("webhook failed", id=webhook.id, about=webhook.subject, cause=cause)
        finally:
            pause_ms = min(2**webhook.failures, MAX_PAUSE_SECONDS) * 1000
            self._outcomes.append((webhook, None if done else runtime.unix_ms() + pause_ms))

    async def _send(self, webhook: Webhook, post: Post) -> str | None:
        """Returns the cause of a failure."""
        try:
            body = await body_of(self._node, webhook)
        except StoreUnavailable:
            return "the database did not answer"
        if body is None:
            return None
        headers = self._receiver.headers(webhook.id, self._node.runtime.unix_ms() // 1000, body)
        with suppress(TimeoutError):
            async with asyncio.timeout(ANSWER_SECONDS):
                return await post(headers, body)
        return f"no answer in {ANSWER_SECONDS} seconds"

    async def _keep_measuring(self) -> None:
        """Every node does, so the backlog also shows when none sends."""
        runtime = self._node.runtime
        while True:
            count, oldest_ms = await self._node.read_with_retry(webhooks.backlog)
            age_ms = 0 if oldest_ms is None else max(0, runtime.unix_ms() - oldest_ms)
            runtime.metrics.webhook_backlog.set(count)
            runtime.metrics.webhook_age.set(age_ms / 1000)
            await asyncio.sleep(MEASURE_SECONDS)
