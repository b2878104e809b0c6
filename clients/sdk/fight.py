"""One fight, as a player or a viewer follows it over the network."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from fracas.clients.sdk.changes import Changes
from fracas.clients.sdk.errors import Disconnected, ServerError, StreamError
from fracas.clients.sdk.link import Link
from fracas.engine import Action, Data, Event, FracasError, Turn
from fracas.engine.clock import ClockReading, TimeLeft
from fracas.engine.registry import installed_modes
from fracas.engine.scene import Scene, winners_of
from fracas.net.wire import replies, requests

MAX_UNREAD_EVENTS = 100_000
MAX_UNREAD_EMOTES = 20


class Moment(Struct, frozen=True):
    """An event, when it happened in Unix time, and the scene that it led to."""

    event: Event
    at_ms: int
    scene: Scene


class Prompt:
    """One of the player's fighters must choose. It is kept up to date if the server repeats it."""

    def __init__(self, fight: "LiveFight", message: replies.Prompt) -> None:
        self._fight = fight
        self.number = message.prompt
        self.fighter = message.fighter
        self._answered = False
        self._renew(message)

    @property
    def legal(self) -> list[Action]:
        return self._message.legal

    @property
    def sheet(self) -> Data:
        return self._message.sheet

    @property
    def turn(self) -> Turn:
        """All that the player knows, as an autopilot would get it."""
        fight = self._fight
        return Turn(self.fighter, fight.scene.state, self.legal, self._message.view, fight.private)

    @property
    def ms_left(self) -> int:
        return max(0, round((self._deadline - time.monotonic()) * 1000))

    @property
    def open(self) -> bool:
        """Whether it still waits for an answer, as far as this client knows."""
        return self._active and not self._answered and self._message.seq <= self._fight.seq

    async def act(self, action: Action) -> bool:
        """True once the action is on the server's disk; False if it came too late.

        Raises `ServerError` with the code `illegal` if the rules refuse it: the prompt stays open.
        """
        fight = self._fight
        was_answered, self._answered = self._answered, True
        try:
            await fight._link.call(requests.Act(fight.id, self.number, action), replies.Ack)
        except BaseException as error:
            if isinstance(error, ServerError) and error.code == "stale":
                return False
            self._answered = was_answered
            raise
        finally:
            fight._changes.notify()
        return True

    def _renew(self, message: replies.Prompt) -> None:
        self._message = message
        self._deadline = time.monotonic() + message.ms_left / 1000
        self._active = True
        self._yielded = False


class LiveFight:
    """Get one from `Client.play`, `Client.matched` or `Client.watch`."""

    def __init__(self, link: Link, fight: str, player: str | None, from_start: bool) -> None:
        self.id = fight
        self.side: int | None = None
        """The player's own side. None for a viewer."""
        self.out = False
        """Whether that side has forfeited or lost all its fighters."""
        self.private: Data | None = None
        """What only that side may see, such as its hand."""
        self.parked = False
        """Whether the player's fight waits, with its clocks stopped, for its rules."""
        self.muted = False
        """Set it to hear no more of the other players' emotes."""
        self.rematch_sides: list[int] = []
        """The sides that wait for a rematch."""
        self._emotes: deque[replies.Emote] = deque(maxlen=MAX_UNREAD_EMOTES)
        self.offline: set[int] = set()
        """The other sides whose players are not connected. Only a player is told."""
        self._clocks: ClockReading | None = None
        self._clocks_read_at = 0.0
        self._link = link
        self._player = player
        self._from_start = from_start
        self._changes = Changes()
        self._scene: Scene | None = None
        self._scene_read: Scene | None = None
        self._mark: int | None = None
        self._unread: deque[tuple[Event, int]] = deque(maxlen=MAX_UNREAD_EVENTS)
        self._prompts: dict[str, Prompt] = {}
        self._side_of: dict[str, int | None] = {}
        self._defeated: set[str] = set()
        self._subscribed = True
        self._subscribing: asyncio.Task[None] | None = None

    @property
    def scene(self) -> Scene:
        """The fight as of the latest event received."""
        assert self._scene, "a fight is handed out only once it has a scene"
        return self._scene

    @property
    def seq(self) -> int:
        return self._scene.seq if self._scene else 0

    @property
    def result(self) -> Event | None:
        """The `fight_ended` event, once it has come."""
        return self._scene.result if self._scene else None

    @property
    def won(self) -> bool:
        """Whether the fight is over, with the player's side among its winners."""
        return self.result is not None and self.side in winners_of(self.result)

    @property
    def clocks(self) -> list[TimeLeft]:
        """The players who are on the clock, with the time that they have left now."""
        spent = round((time.monotonic() - self._clocks_read_at) * 1000)
        return [
            one if one.held else replace(one, ms_left=max(0, one.ms_left - spent))
            for one in (self._clocks.waiting if self._clocks else ())
        ]

    @property
    def banks_ms(self) -> list[int] | None:
        """Each side's bank as of its last action, if the fight has banks."""
        return self._clocks.banks_ms if self._clocks else None

    @property
    def open_prompts(self) -> list[Prompt]:
        return [prompt for prompt in self._prompts.values() if prompt.open]

    async def prompts(self) -> AsyncIterator[Prompt]:
        """Each prompt, until the fight ends or the player's side is out.

        One that is still unanswered comes again if the server repeats it.
        """
        while not (self.result or self.out):
            if prompt := next((each for each in self.open_prompts if not each._yielded), None):
                prompt._yielded = True
                yield prompt
            else:
                await self._changes.next()

    async def events(self) -> AsyncIterator[Moment]:
        """Each event once, in order, at the reader's own pace, up to `fight_ended`."""
        while self._unread or not self.result:
            await self._changes.until(lambda: self._unread)
            read = self._scene_read
            if (read.seq if read else 0) + len(self._unread) != self.seq:
                raise StreamError(f"over {MAX_UNREAD_EVENTS} events were left unread")
            event, at_ms = self._unread.popleft()
            self._scene_read = _fold(read, event)
            yield Moment(event, at_ms, self._scene_read)

    async def emotes(self) -> AsyncIterator[replies.Emote]:
        """Each player's emotes as they come, also after the fight's end."""
        while True:
            await self._changes.until(lambda: self._emotes)
            yield self._emotes.popleft()

    async def changed(self) -> None:
        """Wait until the scene, a prompt, `private`, the clocks or `offline` change."""
        await self._changes.next()

    async def finished(self) -> Event:
        """Wait for `fight_ended`, and return it."""
        while not self.result:
            await self._changes.next()
        return self.result

    async def row(self) -> replies.FightRow:
        """The finished fight as lists show it, with each side's `rating_changes` and `ratings`."""
        return (await self._link.call(requests.GetResult(self.id), replies.Result)).row

    async def emote(self, emote: requests.EmoteName) -> None:
        await self._link.call(requests.SendEmote(self.id, emote), replies.Ok)

    async def catalog(self) -> Data:
        """The content that this fight began with."""
        return (await self._link.call(requests.GetCatalog(fight=self.id), replies.Catalog)).catalog

    async def order(self, fighter: str, action: Action | None) -> None:
        """Leave an action for a fighter's next turn, or with None withdraw it."""
        await self._link.call(requests.Order(self.id, fighter, action, self.seq), replies.Ok)

    async def autopilot(self, on: bool) -> None:
        await self._link.call(requests.Autopilot(self.id, on), replies.Ok)

    async def forfeit(self) -> None:
        """Give up. It does nothing if the side is already out or the fight is over."""
        try:
            await self._link.call(requests.Forfeit(self.id), replies.Ok)
        except ServerError as error:
            if error.code not in ("stale", "illegal"):
                raise

    async def unwatch(self) -> None:
        """Stop following. Whoever still waits on this fight gets `Disconnected`."""
        self._fail(Disconnected(f"fight {self.id} is no longer watched"))
        await self._link.call(requests.Unwatch(self.id), replies.Ok)

    @property
    def _followed(self) -> bool:
        return not (self.result or self._changes.failure)

    def _subscribe(self) -> None:
        """Request the missing events. Messages before the reply are stale, and are ignored."""
        if self._subscribed and self._followed:
            self._subscribed = False
            self._subscribing = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        after = self.seq if self._scene or self._from_start else None
        try:
            await self._link.call(
                requests.Watch(self.id, after, self._mark), replies.Reply, self._on_subscribed
            )
        except FracasError as error:
            self._changes.fail(error)

    def _on_subscribed(self, reply: replies.Reply) -> None:
        self._subscribed, self.parked = True, False
        self.offline, self._clocks = set(), None
        for prompt in self._prompts.values():
            prompt._active = False  # The server resends those that are still open.
        if isinstance(reply, replies.Snapshot):
            sides = msgspec.to_builtins(reply.sides)
            self._scene = Scene(
                reply.mode, sides, reply.state, reply.seq, reply.result, reply.options
            )
            self._scene_read, self._mark = self._scene, reply.mark
        self._changes.notify()

    def _on_message(
        self,
        message: replies.Events
        | replies.Prompt
        | replies.PromptClosed
        | replies.Parked
        | replies.Clocks
        | replies.Presence
        | replies.Private,
    ) -> None:
        if not (self._subscribed and self._followed):
            return
        match message:
            case replies.Clocks():
                self._set_clocks(message.clocks)
            case replies.Presence(online=True):
                self.offline.discard(message.side)
            case replies.Presence():
                self.offline.add(message.side)
            case replies.Parked():
                self._set_clocks(None)
                self.parked = message.parked
                for prompt in self._prompts.values():
                    prompt._active &= not message.parked
            case replies.Events():
                self.parked = False
                self._set_clocks(message.clocks)
                self._on_events(message)
            case replies.Prompt():
                self.parked = False
                self._on_prompt(message)
            case replies.Private():
                self.private = message.view
            case replies.PromptClosed():
                for prompt in self._prompts.values():
                    if prompt.number == message.prompt:
                        prompt._active = False
        self._changes.notify()

    def _on_notice(self, message: replies.Emote | replies.RematchAsked) -> None:
        if isinstance(message, replies.RematchAsked):
            self.rematch_sides = message.sides
        elif not self.muted or message.side == self.side:
            self._emotes.append(message)
        self._changes.notify()

    def _set_clocks(self, clocks: ClockReading | None) -> None:
        self._clocks, self._clocks_read_at = clocks, time.monotonic()

    def _on_prompt(self, message: replies.Prompt) -> None:
        known = self._prompts.get(message.fighter)
        if known and known.number == message.prompt:
            known._renew(message)
        elif not known or known.number < message.prompt:
            if known:
                known._active = False
            self._prompts[message.fighter] = Prompt(self, message)

    def _on_events(self, batch: replies.Events) -> None:
        try:
            if batch.seq != self.seq + 1:
                raise StreamError(f"fight {self.id}: event {batch.seq} came after {self.seq}")
            self._mark = batch.mark
            for event in batch.events:
                self._scene = _fold(self._scene, event)
                self._unread.append((event, batch.at_ms))
                self._track_own_side(event)
        except FracasError as error:
            self._fail(error)
        if self.result or self.out:
            for prompt in self._prompts.values():
                prompt._active = False

    def _track_own_side(self, event: Event) -> None:
        match event:
            case {"type": "fight_started"} if self._player:
                seats = (seat for seat in event["sides"] if seat["player"] == self._player)
                self.side = next((seat["side"] for seat in seats), None)
                self._side_of = _sides_in(self.scene)
            case _ if self.side is None:
                pass
            case {"type": "forfeited", "side": self.side}:
                self.out = True
            case {"type": "defeated", "fighter": fighter}:
                self._defeated.add(fighter)
                sides = self._side_of | _sides_in(self.scene)
                own = {each for each, side in sides.items() if side == self.side}
                self.out = self.out or own <= self._defeated
            case {"fighter": str(fighter)}:
                # The scene lacks later fighters if the mode is not installed. So a fighter joins
                # the side of the one named as `by` in the first event about it.
                self._side_of.setdefault(fighter, self._side_of.get(str(event.get("by"))))

    def _fail(self, failure: Exception) -> None:
        self._changes.fail(failure)
        if self._subscribing:
            self._subscribing.cancel()


def _sides_in(scene: Scene) -> dict[str, int | None]:
    return {sheet["id"]: sheet["side"] for sheet in scene.state["fighters"]}


def _fold(scene: Scene | None, event: Event) -> Scene:
    rules = installed_modes().get(scene.mode) if scene else None
    try:
        return scene.after(event, rules) if scene else Scene.opening(event)
    except Exception as error:
        raise StreamError(
            f"cannot apply a {event.get('type')!r} event ({error!r}):"
            " is the mode's version here the same as the server's?"
        ) from error
