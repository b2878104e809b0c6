"""The SDK's entry point: a signed-in client, which finds a player's fights and follows them."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Literal

from fracas.clients.sdk.backend import BackendRequests
from fracas.clients.sdk.changes import Changes
from fracas.clients.sdk.errors import Disconnected, ServerError
from fracas.clients.sdk.fight import LiveFight
from fracas.clients.sdk.link import Link, LinkState, TokenSource, new_key
from fracas.clients.sdk.lookups import Lookups
from fracas.engine import Clock, Data, FracasError
from fracas.net.wire import replies, requests

DEFAULT_URL = "ws://127.0.0.1:8765/ws"
REQUEUE_SECONDS = 3.0
FIRST_POLL_SECONDS = 1.0
LONGEST_POLL_SECONDS = 8.0
MAX_UNCLAIMED_FIGHTS = 64
MAX_REMEMBERED_FIGHTS = 1024


@asynccontextmanager
async def connect(
    url: str = DEFAULT_URL,
    *,
    name: str | None = None,
    token: str | TokenSource | None = None,
    spectate: bool = False,
    connect_seconds: float = 10,
    patience: float = 300,
) -> AsyncIterator["Client"]:
    """Sign in: as a new guest, with a player's or the backend's `token`, or only to `spectate`.

    A `token` that expires should be a function, plain or async: it is called before each sign-in.

    Raises `Disconnected` if the server cannot be reached in `connect_seconds`, and `ServerError` if
    it refuses. From then on the client reconnects, and repeats each request, for up to `patience`
    seconds, or for as long as the player has a live fight.
    """
    fixed, fresh = (None, token) if callable(token) else (token, None)
    client = Client(url, requests.Hello(name, fixed, spectate), fresh, patience)
    await client._link.dial(connect_seconds)
    running = asyncio.create_task(client._run())
    await asyncio.sleep(0)  # A task that is cancelled before it starts cannot clean up.
    try:
        yield client
    finally:
        running.cancel()
        await asyncio.wait([running])
        await client._link.close()


class Client(Lookups, BackendRequests):
    """Made by `connect`. Every request raises `ServerError` if refused, or `Disconnected`."""

    def __init__(
        self, url: str, hello: requests.Hello, fresh_token: TokenSource | None, patience: float
    ) -> None:
        self.welcome: replies.Welcome
        """The latest sign-in: `player`, `name`, `token` and the player's `fights`."""
        self.lobby: replies.Lobby | None = None
        """The other players who are waiting, while this one is in a queue."""
        self.room: replies.Room | None = None
        """The private room that the player sits in."""
        self._changes = Changes()
        self._link = Link(
            url, hello, fresh_token, patience, self._changes, self._on_message, self._in_fight
        )
        self._fights: dict[str, LiveFight] = {}
        self._own_fights: deque[str] = deque(maxlen=MAX_REMEMBERED_FIGHTS)
        self._unclaimed: deque[LiveFight] = deque(maxlen=MAX_UNCLAIMED_FIGHTS)
        self._ticket: asyncio.Task[None] | None = None
        self._queued = False
        self._match_error: FracasError | None = None

    @property
    def link(self) -> LinkState:
        return self._link.state

    async def changed(self) -> None:
        """Wait until `link`, `lobby` or `room` changes. Once closed, raises the reason."""
        await self._changes.next()

    # Finding a fight

    async def play(
        self,
        mode: str,
        loadout: object = None,
        *,
        level: int | None = None,
        versus: Literal["players", "bots"] | None = None,
        party: str | None = None,
        party_size: int | None = None,
    ) -> LiveFight:
        """`queue`, then wait until `matched`."""
        await self.queue(
            mode, loadout, level=level, versus=versus, party=party, party_size=party_size
        )
        return await self.matched()

    async def queue(
        self,
        mode: str,
        loadout: object = None,
        *,
        level: int | None = None,
        versus: Literal["players", "bots"] | None = None,
        party: str | None = None,
        party_size: int | None = None,
    ) -> None:
        """Take a ticket, which the client keeps alive until it is matched or leaves.

        Friends who give the same secret word as `party` land on one team.
        """
        self._stop_waiting()
        request = requests.Queue(mode, loadout, level, versus, new_key(), party, party_size)
        await self._take_ticket(request)

    async def rematch(self, fight: str) -> None:
        """Ask to play a finished fight again, until all its players have. Then it is `matched`."""
        self._stop_waiting()
        await self._take_ticket(requests.Rematch(fight))

    async def _take_ticket(self, request: requests.Queue | requests.Rematch) -> None:
        ticket = self._ticket = asyncio.create_task(self._renew_ticket(request))
        await self._changes.until(lambda: self._queued or self._ticket is not ticket)
        self._raise_match_error()
        if self._changes.failure:
            raise self._changes.failure

    async def create_room(
        self,
        mode: str,
        loadout: object = None,
        *,
        level: int | None = None,
        team: int | None = None,
        options: Data | None = None,
        clock: Clock | None = None,
    ) -> replies.Room:
        """Open a private room, whose `code` others `join_room` with. Then wait until `matched`."""
        return await self._enter_room(
            requests.Create(mode, loadout, level, new_key(), team, options, clock=clock)
        )

    async def join_room(
        self,
        code: str,
        loadout: object = None,
        *,
        level: int | None = None,
        team: int | None = None,
    ) -> replies.Room:
        return await self._enter_room(requests.Join(code, loadout, level, team))

    async def choose_team(self, team: int) -> replies.Room:
        return await self._link.call(requests.ChooseTeam(team), replies.Room, self._on_message)

    async def start_room(self) -> None:
        """As the host, start before the room is full."""
        await self._link.call(requests.StartRoom(), replies.Reply)

    async def leave(self) -> LiveFight | None:
        """Leave the queue, room or rematch. Returns the fight if it was too late for that."""
        self._stop_waiting()
        reply = await self._link.call(requests.Leave(), replies.Ok)
        self.lobby = self.room = None
        if reply.fight:
            self._add_own_fight(reply.fight)
        return await self.matched() if self._unclaimed else None

    async def matched(self) -> LiveFight:
        """The player's next fight: from the queue, a room or the studio's backend.

        Raises `ServerError` if the ticket is refused after all, or the room is gone.
        """
        await self._changes.until(lambda: self._unclaimed or self._match_error)
        if not self._unclaimed:
            self._raise_match_error()
        return await _with_scene(self._unclaimed.popleft())

    async def watch(self, fight: str, *, from_start: bool = False) -> LiveFight:
        """Follow a fight, live or finished, from now or from its first event.

        A player's own fight is always followed from its start, and its prompts come too.
        """
        followed = self._fights.get(fight)
        if not (followed and followed._followed):
            followed = self._follow(fight, from_start or fight in self._own_fights)
            followed._subscribe()
        return await _with_scene(followed)

    # Tournaments

    async def enter(
        self, tournament: str, loadout: object = None, *, level: int | None = None
    ) -> None:
        """Enter a tournament, or change the loadout, until it starts."""
        await self._link.call(requests.Enter(tournament, loadout, level), replies.Ok)

    async def withdraw(self, tournament: str) -> None:
        await self._link.call(requests.Withdraw(tournament), replies.Ok)

    async def tournament_fights(self, tournament: str) -> AsyncIterator[LiveFight]:
        """Each of the player's fights as it begins, until the player is out or it has ended."""
        given: set[str] = set()
        patience = FIRST_POLL_SECONDS
        while True:
            latest = self._own_fights[-1] if self._own_fights else None
            found = await self.tournament(tournament)
            own = next((row for row in found.standings if row.player == self.welcome.player), None)
            matches = [match for each in found.rounds[-1:] for match in each if not match.verdict]
            live = {fight for match in matches for fight in match.fights[-1:]}
            if fight_id := min(live.intersection(self._own_fights) - given, default=None):
                given.add(fight_id)
                fight = await self.watch(fight_id)
                with suppress(ValueError):
                    self._unclaimed.remove(fight)
                yield fight
                patience = FIRST_POLL_SECONDS
            elif own is None or own.out or found.state == "ended":
                return
            else:
                await self._wait_for_fight_after(latest, patience)
                patience = min(2 * patience, LONGEST_POLL_SECONDS)

    async def _wait_for_fight_after(self, latest: str | None, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._changes.until(
                    lambda: self._own_fights and self._own_fights[-1] != latest
                )

    # Background work

    async def _run(self) -> None:
        failure: Exception = Disconnected("the client is closed")
        try:
            await self._link.run()
        except Exception as error:
            failure = error
        finally:
            self._stop_waiting()
            self._changes.fail(failure)
            for fight in self._fights.values():
                fight._fail(failure)

    def _on_message(self, message: replies.ServerMessage) -> None:
        match message:
            case (
                replies.Events()
                | replies.Prompt()
                | replies.PromptClosed()
                | replies.Parked()
                | replies.Private()
                | replies.Clocks()
                | replies.Presence()
            ):
                if fight := self._fights.get(message.fight):
                    fight._on_message(message)
                return
            case replies.Emote() | replies.RematchAsked():
                if fight := self._fights.get(message.fight):
                    fight._on_notice(message)
                return
            case replies.Welcome():
                self._resume(message)
            case replies.Matched() if message.fight in self._own_fights:
                # The server has started over from the first event, which this client already has.
                if fight := self._fights.get(message.fight):
                    fight._subscribe()
            case replies.Matched():
                self._add_own_fight(message.fight, subscribed=True)
            case replies.Lobby() if self._ticket:
                self.lobby = message
            case replies.Room():
                self.room = message
            case replies.Error() if self.room:  # Its fight could not start.
                self.room = None
                self._match_error = ServerError(message.code, message.message)
            case _:
                return
        self._changes.notify()

    def _resume(self, welcome: replies.Welcome) -> None:
        self.welcome = welcome
        if self.link is LinkState.CONNECTING:
            self._own_fights.extend(own.fight for own in welcome.fights)
        for fight in self._fights.values():
            fight._subscribe()
        for own in welcome.fights:
            self._add_own_fight(own.fight)
        if self.room and not welcome.room:
            self._match_error = ServerError("not_found", f"room {self.room.code} is gone")
        self.room = welcome.room

    def _in_fight(self) -> bool:
        return any(each._followed and each.id in self._own_fights for each in self._fights.values())

    def _add_own_fight(self, fight_id: str, subscribed: bool = False) -> None:
        """Start following a fight that the player is in, unless it is already known."""
        if fight_id in self._own_fights:
            return
        self._own_fights.append(fight_id)
        fight = self._follow(fight_id, from_start=True)
        if not subscribed:
            fight._subscribe()
        self._unclaimed.append(fight)
        self._stop_waiting()

    def _follow(self, fight_id: str, from_start: bool) -> LiveFight:
        self._fights = {each.id: each for each in self._fights.values() if each._followed}
        fight = LiveFight(self._link, fight_id, self.welcome.player, from_start)
        self._fights[fight_id] = fight
        return fight

    async def _renew_ticket(self, request: requests.Queue | requests.Rematch) -> None:
        """Repeat the request, since a restart loses tickets. It is idempotent."""
        call = self._link.call

        async def renew() -> str | None:
            if isinstance(request, requests.Rematch):
                return (await call(request, replies.Ok)).fight
            return (await call(request, replies.Queued)).fight

        try:
            while not (fight := await renew()):
                if not self._queued:
                    self._queued = True
                    self._changes.notify()
                with suppress(TimeoutError):
                    async with asyncio.timeout(REQUEUE_SECONDS):
                        await self._changes.until(lambda: self.link is not LinkState.ONLINE)
            self._add_own_fight(fight)
        except FracasError as error:
            self._stop_waiting()
            self._match_error = error

    async def _enter_room(self, request: requests.Create | requests.Join) -> replies.Room:
        self._stop_waiting()
        fights_before = len(self._unclaimed)

        def on_reply(room: replies.Room) -> None:
            # Taking the last seat starts the fight, and `matched` may overtake this reply.
            if len(self._unclaimed) == fights_before:
                self._on_message(room)

        return await self._link.call(request, replies.Room, on_reply)

    def _stop_waiting(self) -> None:
        if self._ticket:
            self._ticket.cancel()
        self._ticket = self.lobby = self.room = self._match_error = None
        self._queued = False
        self._changes.notify()

    def _raise_match_error(self) -> None:
        error, self._match_error = self._match_error, None
        if error:
            raise error


async def _with_scene(fight: LiveFight) -> LiveFight:
    await fight._changes.until(lambda: fight.seq)
    return fight
