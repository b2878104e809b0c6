"""The bus of one node in a cluster. What is on this node is reached directly, the rest by NATS."""

import asyncio
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from zlib import crc32

from fracas.actors.feed.registry import Feeds
from fracas.actors.fight import late_requests
from fracas.actors.fight.registry import ArenaRegistry
from fracas.actors.messages import (
    DONE,
    ID_TAKEN,
    UNAVAILABLE,
    Arrive,
    Depart,
    Erased,
    FightRequest,
    LobbyRequest,
    Matched,
    News,
    Notice,
    PromptOpened,
    Refused,
    Remind,
    Reply,
    SignedIn,
    Verdict,
    Watching,
    no_reply,
)
from fracas.actors.node import Bus, Node
from fracas.net.bus import envelopes
from fracas.net.bus.envelopes import CountSpectators, ForFight, ForMatchmaker, Open, Wake, WakeFight
from fracas.net.bus.event_relay import EventRelay
from fracas.net.bus.local_registry import Listener, LocalRegistry
from fracas.net.bus.rpc import Call, Rpc
from fracas.net.bus.transport import Link, Packet
from fracas.net.cluster.matchmaker_host import MatchmakerHost
from fracas.net.cluster.membership import Membership, SharedStore
from fracas.net.cluster.player_directory import PlayerDirectory
from fracas.net.cluster.reachability import Reachability
from fracas.store import fights, leases
from fracas.store.query import StoreUnavailable
from fracas.store.records import NewFight, pack

OPENING_SECONDS = 2
COUNT_SECONDS = 0.5
# Nothing else would tell a fight that a player has left, so that report outlasts an outage.
PRESENCE_SECONDS = 30
TRIES_PER_PROBE = 8


class NatsBus(LocalRegistry):
    def __init__(
        self,
        new_node: Callable[[Bus], Node],
        membership: Membership,
        max_fights: int,
        store: SharedStore,
        link: Link,
        cluster_id: str,
        lease_seconds: float,
        heartbeat_seconds: float,
    ) -> None:
        super().__init__(membership.name)
        self.node = node = new_node(self)
        self.arenas = ArenaRegistry(node, max_fights, membership.can_serve, self._on_arena_change)
        self.feeds = Feeds(node)
        self._membership = membership
        self._link = link
        self._subjects = subjects = envelopes.Subjects(cluster_id)
        self._rpc = Rpc(node.runtime, link, subjects.of("reply", self.name))
        self._relay = EventRelay(node, self.arenas, link, subjects, super().publish)
        self._directory = PlayerDirectory(node.runtime, store, self._deliver, self._wake_nodes)
        self.matchmaker = MatchmakerHost(
            node, membership, self._rpc, subjects, self._directory, self._deliver
        )
        self._reachability = Reachability(
            node.runtime,
            self.arenas,
            membership,
            store,
            self._answers,
            lease_seconds,
            heartbeat_seconds,
        )
        self._members: set[str] = set()
        self._placed: Counter[str] = Counter()
        self._counts: dict[str, asyncio.Queue[dict[str, int]]] = {}
        self._count_numbers = itertools.count()
        link.subscribe(subjects.of("node", self.name), self._receive)
        link.subscribe(subjects.all, self._receive)
        link.subscribe(f"{subjects.of('count', self.name)}.*", self._receive_counts)

    def leads(self) -> bool:
        return self.matchmaker.local is not None and self.arenas.ready

    def after_probe(self, then: Callable[[], None]) -> None:
        self._reachability.after_probe(then)

    # The ownership's `Peers`

    async def reachable(self, seconds: float, rejoining: bool) -> bool:
        if not await self._link.flush(seconds):
            return False
        if rejoining:
            return await self._reachability.reaches_all_serving()
        return not self._reachability.cut_off

    def announce_change(self) -> None:
        self._link.send(self._subjects.all, pack(Wake()))

    def on_cluster_read(self) -> None:
        self._placed.clear()
        self.matchmaker.on_cluster_read()
        before, self._members = (
            self._members,
            {one.name for one in self._membership.cluster.members},
        )
        for gone in before - self._members - {self.name}:
            self.arenas.forget_node(gone)

    # Fights

    def open_fight(self, new_fight: NewFight, reply: Reply) -> None:
        def attempt(call: Call) -> None:
            if not self._membership.can_serve():
                call.receive(UNAVAILABLE)
            elif (host := self._host_for(new_fight)) == self.name:
                self._open_here(new_fight, call.receive)
            else:
                call.send(self._subjects.of("node", host), Open(new_fight))

        # Retrying is left to the sender, so that a matchmaker that was replaced opens nothing.
        self._rpc.call(attempt, reply, timeout=OPENING_SECONDS, retry=False)

    def ask_fight(self, fight: str, request: FightRequest, reply: Reply) -> None:
        def ask_journal(call: Call) -> None:
            self._wake_anywhere(fight, call)
            late_requests.answer(self.node, fight, request, call.receive)

        self._rpc.call(partial(self._route, fight, request), reply, fallback=ask_journal)

    def remind(self, fight: str) -> None:
        if self.arenas.runs(fight):
            self.arenas.remind(fight)
        else:
            wake = partial(self._wake_anywhere, fight)
            self._rpc.call(partial(self._route, fight, Remind()), no_reply, fallback=wake)

    def report_presence(self, fight: str) -> None:
        def attempt(call: Call) -> None:
            # Each attempt looks again, so that a retry cannot undo a later report.
            watching = Watching(self.name, self.feeds.players(fight))
            if fight in self.arenas:
                self._ask_here(fight, watching, call.receive)
            else:
                call.send(self._subjects.of("fight", fight), watching)

        wake = partial(self._wake_anywhere, fight)
        self._rpc.call(attempt, no_reply, timeout=PRESENCE_SECONDS, fallback=wake)

    def _wake_anywhere(self, fight: str, _: Call) -> None:
        """A subscription takes far more memory than a sleeping fight, so that has none."""
        self.arenas.wake(fight)
        self._link.send(self._subjects.all, pack(WakeFight(fight)))

    def _route(self, fight: str, request: ForFight, call: Call) -> None:
        if self.arenas.runs(fight):
            self._ask_here(fight, request, call.receive)
        else:
            call.send(self._subjects.of("fight", fight), request)

    def _on_arena_change(self, fight: str) -> None:
        subject = self._subjects.of("fight", fight)
        if self.arenas.is_awake(fight):
            self._relay.repeat_soon(fight)
            self._link.subscribe(subject, partial(self._receive_for_fight, fight))
        else:
            self._link.unsubscribe(subject)

    def _receive_for_fight(self, fight: str, packet: Packet) -> None:
        if self.arenas.runs(fight):
            if request := envelopes.unpack_for_fight(packet.data):
                self._ask_here(fight, request, self._rpc.reply_to(packet))
            else:
                self._refuse_unknown(packet)

    def _ask_here(self, fight: str, request: ForFight, reply: Reply) -> None:
        if isinstance(request, Remind):
            self.arenas.remind(fight)
            self._relay.repeat_soon(fight)
            reply(DONE)
        elif isinstance(request, Watching):
            self.arenas.report_presence(fight, request.node, request.players)
            reply(DONE)
        else:
            self.arenas.ask(fight, request, reply)

    def _host_for(self, new_fight: NewFight) -> str:
        """Choose the node with the fewest fights, counting those sent to it since it reported."""
        rules = leases.rules_of(new_fight.setup)
        salt = crc32(new_fight.fight.encode())
        loads = {
            one.name: (one.fights + self._placed[one.name], crc32(one.name.encode()) ^ salt)
            for one in self._membership.cluster.members
            if one.serving and rules in one.rules
        }
        host = min(loads, key=loads.__getitem__, default=self.name)
        self._placed[host] += 1
        return host

    def _open_here(self, new_fight: NewFight, reply: Reply) -> None:
        async def check_if_opened() -> None:
            """The write was fenced: either another node opened it, or this one has no lease."""
            record = None
            with suppress(StoreUnavailable):
                record = await self.node.store.read(fights.record(new_fight.fight))
            reply(DONE if record else UNAVAILABLE)

        def opened(verdict: Verdict) -> None:
            if verdict == ID_TAKEN:
                self.node.runtime.start(check_if_opened())
            else:
                reply(verdict)

        async def fetch_content() -> None:
            """During a deploy, the node that made the match may have other content."""
            await self.node.rulebook(new_fight.setup, new_fight.content)
            self.arenas.open(new_fight, opened)

        if self.node.rulebooks.cached(new_fight.setup, new_fight.content):
            self.arenas.open(new_fight, opened)
        else:
            self.node.runtime.start(fetch_content())

    # News

    def publish(self, fight: str, news: News) -> None:
        if isinstance(news, PromptOpened) and not self._membership.can_serve():
            return  # It may be stale, and is sent again if this node resumes.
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
        """Add up every node's spectators. A node that is slow to answer is left out."""
        counts = Counter(self._count(fights))
        others = self._membership.count_peers()
        if not (fights and others):
            return counts
        with self._inbox_for_counts() as (inbox, answers), suppress(TimeoutError):
            self._link.send(self._subjects.all, pack(CountSpectators(tuple(fights))), inbox)
            async with asyncio.timeout(COUNT_SECONDS):
                for _ in range(others):
                    counts.update(await answers.get())
        return counts

    @contextmanager
    def _inbox_for_counts(self) -> Iterator[tuple[str, asyncio.Queue[dict[str, int]]]]:
        subject = f"{self._subjects.of('count', self.name)}.{next(self._count_numbers)}"
        self._counts[subject] = asyncio.Queue()
        try:
            yield subject, self._counts[subject]
        finally:
            del self._counts[subject]

    def _count(self, fights: Sequence[str]) -> dict[str, int]:
        return {fight: count for fight in fights if (count := self.feeds.audience(fight))}

    def _receive_counts(self, packet: Packet) -> None:
        if packet.data and (answers := self._counts.get(packet.subject)):
            answers.put_nowait(envelopes.unpack_counts(packet.data) or {})

    # Players

    def ask_matchmaker(self, request: LobbyRequest, reply: Reply) -> None:
        match request:
            case Arrive(player, connection):
                # Take the ticket over first, or it would leave with the replaced connection.
                def take_over(verdict: Verdict) -> None:
                    self._directory.record(player, connection, partial(reply, verdict))

                self._directory.arrive(player, connection)
                self.matchmaker.ask(request, take_over)
                return
            case Depart(player, connection):
                self._directory.depart(player, connection)
        self.matchmaker.ask(request, reply)

    def connect(self, player: str, listener: Listener) -> None:
        def receive(packet: Packet) -> None:
            if notice := envelopes.unpack_notice(packet.data):
                self._deliver(player, notice)

        super().connect(player, listener)
        self._link.subscribe(self._subjects.of("player", player), receive)

    def disconnect(self, player: str, listener: Listener) -> None:
        if self.players.get(player) is listener:
            super().disconnect(player, listener)
            self.matchmaker.forget_room(player)
            self._link.unsubscribe(self._subjects.of("player", player))

    def notify(self, player: str, notice: Notice) -> None:
        if isinstance(notice, Erased):
            self._directory.erase(player)
        if player in self.players:
            self._deliver(player, notice)
        # Only the database can say which of two nodes has the newer connection.
        elif not isinstance(notice, SignedIn):
            self._link.send(self._subjects.of("player", player), pack(notice))

    def _deliver(self, player: str, notice: Notice) -> None:
        if isinstance(notice, Matched) and not self._directory.note_match(player, notice.fight):
            return
        if isinstance(notice, Matched | Refused):
            self.matchmaker.forget_room(player)
        super().notify(player, notice)

    # Other nodes

    async def _answers(self, node: str, seconds: float) -> bool:
        """The probe is a count of no fights, since a node of any release answers that."""
        with self._inbox_for_counts() as (inbox, answers):
            for _ in range(TRIES_PER_PROBE):
                self._link.send(self._subjects.of("node", node), pack(CountSpectators(())), inbox)
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds / TRIES_PER_PROBE):
                        await answers.get()
                        return True
        return False

    def _wake_nodes(self, names: Iterable[str]) -> None:
        for name in sorted(names):
            self._link.send(self._subjects.of("node", name), pack(Wake()))

    def _receive(self, packet: Packet) -> None:
        match envelopes.unpack_for_node(packet.data):
            case Open(new_fight):
                self._open_here(new_fight, self._rpc.reply_to(packet))
            case ForMatchmaker(request):
                self.matchmaker.serve(request, packet.reply_to, self._rpc.reply_to(packet))
            case CountSpectators(fights):
                self._link.send(packet.reply_to, pack(self._count(fights)))
            case WakeFight(fight):
                self.arenas.wake(fight)
            case Wake() if packet.subject == self._subjects.all:
                self._membership.outdated.set()
            case Wake():
                self._directory.poll_now()
            case None:
                self._refuse_unknown(packet)

    def _refuse_unknown(self, packet: Packet) -> None:
        """The caller is of a newer release. It retries, and may by then reach a newer node."""
        self._rpc.reply_to(packet)(UNAVAILABLE)
