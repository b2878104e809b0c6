"""The bus of one node in a cluster. What is on this node is reached directly, the rest by NATS."""

import asyncio
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from nats.aio.msg import Msg

from fracas.actors.feed import Feeds
from fracas.actors.fight import late_requests
from fracas.actors.fight.arena import ID_TAKEN
from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.messages import (
    DONE,
    UNAVAILABLE,
    Arrive,
    Depart,
    Erased,
    LobbyRequest,
    Matched,
    News,
    Notice,
    PlayerRequest,
    PromptOpened,
    Refused,
    Remind,
    Reply,
    SignedIn,
    Verdict,
    no_reply,
)
from fracas.actors.node import Node
from fracas.net.bus import envelopes
from fracas.net.bus.envelopes import CountSpectators, ForFight, ForMatchmaker, Open, Wake
from fracas.net.bus.event_relay import EventRelay
from fracas.net.bus.link import Link
from fracas.net.bus.local_registry import Listener, LocalRegistry
from fracas.net.bus.rpc import Call, Rpc
from fracas.net.cluster.matchmaker_host import MatchmakerHost
from fracas.net.cluster.ownership import LeasedOwnership
from fracas.net.cluster.player_directory import PlayerDirectory
from fracas.store import fights, leases
from fracas.store.leases import Roster
from fracas.store.postgres import PostgresStore
from fracas.store.query import StoreUnavailable
from fracas.store.records import NewFight, pack

OPENING_SECONDS = 2
CENSUS_SECONDS = 0.5


class NatsBus(LocalRegistry):
    def __init__(self, store: PostgresStore, link: Link, ownership: LeasedOwnership) -> None:
        super().__init__(ownership.name)
        self._store = store
        self._link = link
        self._ownership = ownership
        self._placed: Counter[str] = Counter()
        self._censuses: dict[str, asyncio.Queue[dict[str, int]]] = {}
        self._census_numbers = itertools.count()

    def leads(self) -> bool:
        return self._matchmaker_host.matchmaker is not None and self._registry.ready

    async def start(self, node: Node, registry: ArenaRegistry, feeds: Feeds) -> None:
        link, name = self._link, self.name
        self._node, self._registry, self._feeds = node, registry, feeds
        self._subjects = subjects = envelopes.Subjects(await self._store.read(leases.cluster_id()))
        self._rpc = Rpc(node.runtime, link, subjects.of("reply", name))
        self._relay = EventRelay(node, registry, link, subjects, super().publish)
        self._directory = PlayerDirectory(
            node.runtime, self._store, self._deliver, self._stir_nodes
        )
        self._matchmaker_host = MatchmakerHost(
            node, registry, name, self._rpc, subjects, self._directory, self._deliver
        )
        link.listen(subjects.of("node", name), self._receive)
        link.listen(subjects.all, self._receive)
        link.listen(f"{subjects.of('count', name)}.*", self._receive_counts)
        registry.on_change = self._follow_stage
        await self._ownership.start(node, registry, self, self.on_expelled)
        self.stir()

    async def stop(self) -> None:
        self._matchmaker_host.close()
        await self._ownership.hand_over()

    # For the tenure

    async def reachable(self, seconds: float) -> bool:
        return await self._link.answers(seconds)

    def stir(self) -> None:
        self._link.send(self._subjects.all, pack(Wake()))

    def review(self, roster: Roster) -> None:
        self._placed.clear()
        self._matchmaker_host.review(roster)

    # Fights

    def open_fight(self, new_fight: NewFight, reply: Reply) -> None:
        def attempt(call: Call) -> None:
            if not self._registry.can_serve():
                call.hear(UNAVAILABLE)
            elif (host := self._host_for(new_fight)) == self.name:
                self._open_here(new_fight, call.hear)
            else:
                call.send(self._subjects.of("node", host), Open(new_fight))

        # Its sender tries again, unless that is a matchmaker that has since been replaced.
        self._rpc.make(attempt, reply, patience=OPENING_SECONDS, again=False)

    def ask_fight(self, fight: str, request: PlayerRequest, reply: Reply) -> None:
        def look_back(call: Call) -> None:
            late_requests.judge_later(self._node, fight, request, call.hear, closed=False)

        self._rpc.make(partial(self._reach, fight, request), reply, fallback=look_back)

    def remind(self, fight: str) -> None:
        if self._registry.runs(fight):
            self._registry.remind(fight)
        else:
            self._rpc.make(partial(self._reach, fight, Remind()), no_reply)

    def _reach(self, fight: str, request: ForFight, call: Call) -> None:
        if self._registry.runs(fight):
            self._ask_here(fight, request, call.hear)
        else:
            call.send(self._subjects.of("fight", fight), request)

    def _follow_stage(self, fight: str) -> None:
        subject = self._subjects.of("fight", fight)
        if fight in self._registry.arenas:
            self._relay.repeat_soon(fight)
            self._link.listen(subject, partial(self._receive_for_fight, fight))
        else:
            self._link.ignore(subject)

    def _receive_for_fight(self, fight: str, message: Msg) -> None:
        if self._registry.runs(fight):
            request = envelopes.unpack_for_fight(message.data)
            self._ask_here(fight, request, self._rpc.answer(message))

    def _ask_here(self, fight: str, request: ForFight, reply: Reply) -> None:
        if isinstance(request, Remind):
            self._registry.remind(fight)
            self._relay.repeat_soon(fight)
            reply(DONE)
        else:
            self._registry.ask(fight, request, reply)

    def _host_for(self, new_fight: NewFight) -> str:
        """The node with the fewest fights, counting those sent to it since it last said."""
        rules = leases.rules_name(new_fight.setup.mode, new_fight.setup.rules_version)
        loads = (
            (
                member.fights + self._placed[member.name],
                hash((member.name, new_fight.fight)),
                member,
            )
            for member in self._ownership.roster.members
            if member.serving and rules in member.rules
        )
        least = min(loads, key=lambda load: load[:2], default=None)
        host = least[2].name if least else self.name
        self._placed[host] += 1
        return host

    def _open_here(self, new_fight: NewFight, reply: Reply) -> None:
        async def see_who_did() -> None:
            """Refused by the fence: another node has won the race, or this one has no lease."""
            record = None
            with suppress(StoreUnavailable):
                record = await self._store.read(fights.record(new_fight.fight))
            reply(DONE if record else UNAVAILABLE)

        def opened(verdict: Verdict) -> None:
            if verdict == ID_TAKEN:
                self._node.runtime.start(see_who_did())
            else:
                reply(verdict)

        async def fetch_content() -> None:
            """During a deploy, the node that billed the fight may have other content."""
            await self._node.rulebook(new_fight.setup.mode, new_fight.content)
            self._registry.open(new_fight, opened)

        if self._node.rulebooks.cached(new_fight.setup.mode, new_fight.content):
            self._registry.open(new_fight, opened)
        else:
            self._node.runtime.start(fetch_content())

    # News

    def publish(self, fight: str, news: News) -> None:
        if isinstance(news, PromptOpened) and not self._registry.can_serve():
            return  # It may be stale. If not, it comes again with a full clock.
        super().publish(fight, news)
        if not isinstance(news, PromptOpened) or news.reminder or news.player not in self.players:
            self._relay.send(fight, news)

    def subscribe(self, fight: str, listener: Callable[[News], None]) -> None:
        if fight not in self.fights:
            self._relay.watch(fight)
        super().subscribe(fight, listener)

    def unsubscribe(self, fight: str, listener: Callable[[News], None]) -> None:
        super().unsubscribe(fight, listener)
        if fight not in self.fights:
            self._relay.unwatch(fight)

    async def audiences(self, fights: Sequence[str]) -> Mapping[str, int]:
        """A node that is slow to answer is left out."""
        counts = Counter(self._count(fights))
        others = sum(
            one.serving and one.name != self.name for one in self._ownership.roster.members
        )
        if not (fights and others):
            return counts
        subject = f"{self._subjects.of('count', self.name)}.{next(self._census_numbers)}"
        answers = self._censuses[subject] = asyncio.Queue()
        self._link.send(self._subjects.all, pack(CountSpectators(tuple(fights))), subject)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(CENSUS_SECONDS):
                    for _ in range(others):
                        counts.update(await answers.get())
        finally:
            del self._censuses[subject]
        return counts

    def _count(self, fights: Sequence[str]) -> dict[str, int]:
        return {fight: count for fight in fights if (count := self._feeds.audience(fight))}

    def _receive_counts(self, message: Msg) -> None:
        if message.data and (answers := self._censuses.get(message.subject)):
            answers.put_nowait(envelopes.unpack_counts(message.data))

    # Players

    def ask_matchmaker(self, request: LobbyRequest, reply: Reply) -> None:
        match request:
            case Arrive(player, connection):
                # The ticket first, or it would leave with the connection that this one replaces.
                def take_over(verdict: Verdict) -> None:
                    self._directory.record(player, connection, partial(reply, verdict))

                self._directory.arrive(player, connection)
                self._matchmaker_host.ask(request, take_over)
                return
            case Depart(player, connection):
                self._directory.depart(player, connection)
        self._matchmaker_host.ask(request, reply)

    def connect(self, player: str, listener: Listener) -> None:
        def receive(message: Msg) -> None:
            self._deliver(player, envelopes.unpack_notice(message.data))

        super().connect(player, listener)
        self._link.listen(self._subjects.of("player", player), receive)

    def disconnect(self, player: str, listener: Listener) -> None:
        if self.players.get(player) is listener:
            super().disconnect(player, listener)
            self._matchmaker_host.out_of_room(player)
            self._link.ignore(self._subjects.of("player", player))

    def notify(self, player: str, notice: Notice) -> None:
        if isinstance(notice, Erased):
            self._directory.erase(player)
        if player in self.players:
            self._deliver(player, notice)
        # Which of two nodes has the newer connection is for the roll to say.
        elif not isinstance(notice, SignedIn):
            self._link.send(self._subjects.of("player", player), pack(notice))

    def _deliver(self, player: str, notice: Notice) -> None:
        if isinstance(notice, Matched) and not self._directory.is_news(player, notice.fight):
            return
        if isinstance(notice, Matched | Refused):
            self._matchmaker_host.out_of_room(player)
        super().notify(player, notice)

    # Other nodes

    def _stir_nodes(self, names: Iterable[str]) -> None:
        for name in names:
            self._link.send(self._subjects.of("node", name), pack(Wake()))

    def _receive(self, message: Msg) -> None:
        match envelopes.unpack_for_node(message.data):
            case Open(new_fight):
                self._open_here(new_fight, self._rpc.answer(message))
            case ForMatchmaker(request):
                self._matchmaker_host.serve(request, message.reply, self._rpc.answer(message))
            case CountSpectators(fights):
                self._link.send(message.reply, pack(self._count(fights)))
            case Wake() if message.subject == self._subjects.all:
                self._ownership.stir()
            case Wake():
                self._directory.look_now()
