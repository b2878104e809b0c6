"""The turns that wait for a player who is offline, on their way to becoming webhooks.

They are stored apart from the journal, so no turn waits for them. One that a crash loses is noticed
again when its fight recovers.
"""

import asyncio
from contextlib import suppress
from itertools import chain

from fracas.actors.fight.clocks import Clocks
from fracas.actors.fight.presence import Presence
from fracas.actors.node import Node
from fracas.engine.fight import PLAYER, Fight
from fracas.store import webhooks
from fracas.store.query import StoreUnavailable
from fracas.store.webhooks import TURN_WAITING, Webhook

MIN_CLOCK_SECONDS = 60
# A player who is back within this time has only changed networks or reloaded the page.
GRACE_SECONDS = 1
FIGHTS_PER_WRITE = 50


class OfflineTurns:
    def __init__(self, node: Node) -> None:
        self.on = False
        self._node = node
        self._unsaved: dict[str, list[Webhook]] = {}

    def start(self) -> None:
        self.on = True
        self._node.runtime.supervise(self._keep_saving)

    def review(
        self, fight_id: str, fight: Fight, clocks: Clocks, presence: Presence, wait: float = 0
    ) -> None:
        """Take a fight as it is committed, with its clocks just run.

        Its players have `wait` seconds to arrive, besides the grace.
        """
        seconds = clocks.clock.turn_seconds + (clocks.clock.bank_seconds or 0)
        now_ms = self._node.runtime.unix_ms()
        # Of a side's fighters that choose at once, the one with the latest prompt stands for all.
        by_side = {
            one.side: one
            for fighter, one in clocks.countdowns.items()
            if (one.own_seconds or seconds) >= MIN_CLOCK_SECONDS
            and fight.control[one.side] is PLAYER
            and fighter not in fight.orders
            and presence.is_offline(fight.setup.seats[one.side].player)
        }
        if not by_side:
            self._unsaved.pop(fight_id, None)
            return
        self._unsaved[fight_id] = [
            Webhook.new(
                TURN_WAITING,
                fight_id,
                now_ms + round(wait * 1000),
                side=side,
                prompt=one.prompt,
                deadline_ms=now_ms + round(one.left * 1000),
            )
            for side, one in by_side.items()
        ]

    async def _keep_saving(self) -> None:
        while True:
            now_ms = self._node.runtime.unix_ms()
            fights = [fight for fight, turns in self._unsaved.items() if turns[0].at_ms <= now_ms]
            await asyncio.sleep(GRACE_SECONDS)
            for start in range(0, len(fights), FIGHTS_PER_WRITE):
                with suppress(StoreUnavailable):
                    await self._save(fights[start : start + FIGHTS_PER_WRITE])

    async def _save(self, fights: list[str]) -> None:
        unsaved = self._unsaved
        if batch := {fight: unsaved[fight] for fight in fights if fight in unsaved}:
            await self._node.store.write(webhooks.add_turns(list(chain(*batch.values()))))
        for fight, turns in batch.items():
            if unsaved.get(fight) is turns:
                del unsaved[fight]
