"""One fight's coordinator, and the only writer of its state.

The arena runs a command, together with the end of any round that it completes, and hands the
resulting entry to the journal. It shows nothing until that entry is committed: no acknowledgement,
no event and no prompt. Other requests wait meanwhile, so a fight has at most one pending write.

An arena is always in one of these phases. `_HANDLERS`, at the end of this file, says what each
phase does with each message.

| phase      | the arena                                   | next                             |
|------------|---------------------------------------------|----------------------------------|
| new        | has yet to read its first message           | committing, recovering           |
| recovering | is rebuilding the fight from the journal    | idle, parked, committing (abort) |
| parked     | lacks the fight's rules, and refuses all    | committing (to abort)            |
| idle       | waits for a command, or stops to sleep      | committing                       |
| committing | waits for the journal                       | idle, stalled, draining          |
| stalled    | waits for a failing disk, and refuses all   | idle (clocks restart), draining  |
| draining   | stops as soon as its pending write is over  |                                  |

After an exception the state in memory cannot be trusted, so the arena goes back to recovering.
After a second one, or the first that is over a limit, the fight ends as `aborted`. So does a parked
fight after `--park-minutes`, unless a restart or another node has brought its rules by then.
"""

import asyncio
from collections.abc import Callable, Collection, Set
from typing import Any, Literal, TypeAlias

from msgspec.structs import replace

from fracas.actors import log
from fracas.actors.fight import late_requests, validation
from fracas.actors.fight.allowance import Allowance
from fracas.actors.fight.announcements import announce
from fracas.actors.fight.context import ArenaContext
from fracas.actors.fight.heroes import Heroes
from fracas.actors.fight.mail import Deferrable, FromOperator, FromPlayer, Mail, Open
from fracas.actors.fight.recovery import NeedsRules, Over, Recovered, Unplayable, recover
from fracas.actors.fight.sleepers import Sleeper
from fracas.actors.fight.timekeeper import CHECK_CLOCKS, LINGER_SECONDS, CheckClocks, Timekeeper
from fracas.actors.journal import Committed, Fenced, Stalled
from fracas.actors.messages import (
    COULD_NOT_START,
    DONE,
    ID_TAKEN,
    STALE_PROMPT,
    UNAVAILABLE,
    Answer,
    FightRequest,
    Head,
    Inspect,
    Inspection,
    Parked,
    PlayerRequest,
    Refused,
    Remind,
    Reply,
    Verdict,
    no_reply,
)
from fracas.actors.runtime import Actor
from fracas.engine.clock import is_slow
from fracas.engine.commands import Abort, Act, Command, Order, SetAutopilot, Setup, Start
from fracas.engine.errors import IllegalAction
from fracas.engine.fight import Fight, aborted
from fracas.engine.guard import OverLimitError, guarded
from fracas.engine.readings import action_meant, has_unset_field
from fracas.store.records import Append, Entry, NewFight

MAX_DEFERRED_REQUESTS = 256

PARKED = Refused("unavailable", "the fight is parked until a server has its rules: send it again")

Phase: TypeAlias = Literal[
    "new", "recovering", "parked", "idle", "committing", "stalled", "draining"
]


class Arena(Actor[Mail]):
    metric_label = "arena"

    _fight: Fight
    """Set by opening or recovering, before any phase that uses it."""
    _setup: Setup
    """Set by parking, since a parked arena has no `_fight`."""

    def __init__(self, context: ArenaContext, fight_id: str) -> None:
        super().__init__(context.node.runtime)
        self._context = context
        self._node = context.node
        self._id = fight_id
        self._phase: Phase = "new"
        self._heroes = Heroes(context.node, fight_id)
        self._timekeeper = Timekeeper(
            self, context.node, context.uptime, context.offline_turns, fight_id
        )
        self.presence = self._timekeeper.presence
        self._deferred: list[Deferrable] = []
        self._failures = 0
        self._sleeper: Sleeper | None = None
        self._allowance = Allowance(context.node.timing)
        # The last committed entry, the last command tried, and who waits for its commit.
        self._last: Entry | None = None
        self._command: Command | None = None
        self._reply: Reply = no_reply

    def wake(self, sleeper: Sleeper | None, on_request: bool) -> asyncio.Task[None]:
        """Carry a fight on, from sleep or else from another process. The task rebuilds it."""
        self._sleeper = sleeper
        self._timekeeper.stay_awake(LINGER_SECONDS if on_request else 0)
        self._recover()
        return self.tasks[-1]

    def route(self, request: FightRequest, reply: Reply) -> None:
        if isinstance(request, PlayerRequest):
            taken = self.offer(FromPlayer(request, reply))
        else:
            taken = self.offer(FromOperator(request, reply))
        if not taken:
            reply(UNAVAILABLE)

    def report_presence(self, node: str, players: Collection[str]) -> None:
        if self._timekeeper.report(node, players):
            self.tell(CHECK_CLOCKS)

    def hold_clocks(self, sides: Set[int]) -> None:
        self._timekeeper.hold(sides)
        self.runtime.tell_later(self, CHECK_CLOCKS)

    def restart_clocks(self) -> None:
        """Players can reach the fight again."""
        self._timekeeper.restart()
        self.runtime.tell_later(self, CHECK_CLOCKS)

    def halt(self) -> None:
        """Take no more commands, and stop once any pending write is committed or refused."""
        if self._phase in ("committing", "stalled", "draining"):
            self._phase = "draining"
        else:
            self.stop()

    def receive(self, message: Mail) -> None:
        _HANDLERS[self._phase][type(message)](self, message)

    def failed(self, error: Exception, message: Mail | None) -> None:
        self._failures = max(self._failures + 1, 2 if isinstance(error, OverLimitError) else 1)
        # With the journal, this reproduces the failure. The seed stays out of the log.
        log.error(
            "arena failed",
            fight=self._id,
            after_entry=self._last.number if self._last else None,
            command=repr(self._command),
            exc_info=error,
        )
        if isinstance(message, FromPlayer | FromOperator | Open):
            message.reply(UNAVAILABLE if self._last else COULD_NOT_START)
        if self._last is None or self._failures > 2 or self._phase == "draining":
            self.stop()
        else:
            self._recover()

    def dead_letter(self, message: Mail) -> None:
        if isinstance(message, FromPlayer | FromOperator):
            late_requests.answer(self._node, self._id, message.request, message.reply)
        elif isinstance(message, Open):
            message.reply(DONE if self._last else UNAVAILABLE)

    def stop(self) -> None:
        if self.alive:
            super().stop()
            self._timekeeper.stop()
            self._heroes.stop()
            self._retry_deferred()
            self._context.parked.discard(self._id)
            self._context.on_stop(self._id)

    # Starting

    def _open(self, message: Open) -> None:
        new = message.new_fight
        book = self._node.rulebooks.cached(new.setup, new.content)
        if book is None:
            raise LookupError(f"this node lacks that content of {new.setup.mode}")
        self._fight = Fight(book.mode, book.content, new.setup)
        self._timekeeper.begin(self._fight)
        self._run(Start(), message.reply, new)

    def _recover(self) -> None:
        async def rebuild() -> Mail:
            async with self._context.recoveries:
                return await recover(self._node, self._id, give_up=self._failures > 1)

        self._phase = "recovering"
        self._heroes.stop()
        self.spawn(rebuild)

    def _recovered(self, message: Recovered) -> None:
        self._fight, self._last, self._phase = message.fight, message.last, "idle"
        self._allowance.used_bytes = message.journal_bytes
        self._node.bus.publish(self._id, Head(message.last.head))
        if message.was_parked:
            self._node.bus.publish(self._id, Parked(False))
        if is_slow(message.fight.setup.clock):
            self._context.slow.add(self._id)
        self._timekeeper.resume(message.fight, message.clocks, self._sleeper)
        self._sleeper = None
        self._check_clocks()
        self._retry_deferred()

    def _park(self, message: NeedsRules) -> None:
        async def give_up() -> Mail:
            waited = (self.runtime.unix_ms() - message.since_ms) / 1000
            await asyncio.sleep(self._node.timing.park_minutes * 60 - waited)
            return Unplayable(message.setup, message.last)

        self._setup, self._last, self._phase = message.setup, message.last, "parked"
        self._context.parked.add(self._id)
        self.spawn(give_up)
        self._announce_parked()
        self._retry_deferred()

    def _announce_parked(self, _: Remind | None = None) -> None:
        assert self._last
        self._node.bus.publish(self._id, Head(self._last.head))
        self._node.bus.publish(self._id, Parked(True))

    def _serve_parked(self, message: FromPlayer) -> None:
        late_requests.answer(self._node, self._id, message.request, message.reply, otherwise=PARKED)

    def _lose(self, message: Unplayable) -> None:
        """Unlike an abort that an operator or a player has asked for, this raises an alert."""
        self.runtime.metrics.fights_lost.inc()
        self._abort(message)

    def _abort(self, message: Unplayable, reply: Reply = no_reply) -> None:
        self._context.parked.discard(self._id)
        result = aborted(message.setup)
        entry = Entry.after(message.last, self.runtime.unix_ms(), Abort(), [result])
        self._last = message.last
        self._submit(Append(self._id, entry, result=result), reply)

    def _serve_operator(self, message: FromOperator) -> None:
        phase, last, presence = self._phase, self._last, self.presence
        if last and isinstance(message.request, Inspect):
            state = phase if phase in ("parked", "stalled") else "live"
            waiting = self._timekeeper.waiting() if phase == "idle" else []
            online = {player: presence.nodes[player] for player in presence.online}
            message.reply(Inspection(state, self._node.bus.name, waiting, online, last.at_ms))
        elif last and phase != "stalled":
            self._heroes.stop()
            setup = self._setup if phase == "parked" else self._fight.setup
            self._abort(Unplayable(setup, last), message.reply)
        else:
            message.reply(UNAVAILABLE)

    # Idle

    def _give_up(self, _: Abort) -> None:
        assert self._last
        self._heroes.stop()
        self._lose(Unplayable(self._fight.setup, self._last))

    def _serve(self, message: FromPlayer) -> None:
        fight, request, reply = self._fight, message.request, message.reply
        if request.player not in self.presence.online:
            self._timekeeper.announce_presence()  # Its feed's report was lost, and will come again.
        ruling = validation.command_for(fight, request)
        if ruling is STALE_PROMPT and isinstance(request, Answer):
            side = fight.setup.side_of(request.player)
            assert side is not None
            if fight.shows_return(side, request.prompt):
                self._run(SetAutopilot(side, False))
            late_requests.answer(self._node, self._id, request, reply, otherwise=STALE_PROMPT)
        elif isinstance(ruling, Command):
            try:
                self._run_as_meant(ruling, reply)
            except IllegalAction as error:
                reply(Refused("illegal", str(error)))
        else:
            reply(ruling)

    def _play_unattended(self, act: Act) -> None:
        if not (self._context.can_serve() and validation.still_stands(self._fight, act)):
            return
        if act.by == "timeout" and self._timekeeper.is_asked_to_hold(act.fighter):
            return
        try:
            self._run_as_meant(act)
        except IllegalAction as error:
            if act.by == "order":
                self._run(Order(act.fighter, None))
            else:
                log.warning("autopilot refused", fight=self._id, cause=str(error))
                default = self._fight.turn(act.fighter).legal[0]
                self._run(Act(act.prompt, act.fighter, default, act.by))

    def _remind(self, _: Remind) -> None:
        self._node.bus.publish(self._id, Head(self._fight.head))
        now = self._context.uptime.now()
        self._timekeeper.remind(now)
        self._heroes.remind(self._timekeeper.clocks, now)

    def _sleep_or_check_clocks(self, _: CheckClocks) -> None:
        assert self._last
        if self._timekeeper.wants_sleep():
            sleepers = self._context.sleepers
            has_room = len(sleepers.asleep) < self._node.timing.max_sleeping_fights
            # Sleep would lose waiting requests, and the count of failures.
            if has_room and not (self.mailbox or self._failures):
                sleepers.add(self._timekeeper.fall_asleep(self._last))
                self.stop()
                return
            self._timekeeper.stay_awake(LINGER_SECONDS)
        self._check_clocks()

    def _check_clocks(self) -> None:
        assert self._last
        restarted = self._timekeeper.check(self._last)
        self._heroes.update(self, self._fight, None, self._timekeeper.clocks, restarted)

    def _run_as_meant(self, command: Command, reply: Reply = no_reply) -> None:
        """An action is journalled as it was meant, however the client's library wrote it."""
        if type(command) is Act:
            if not has_unset_field(command.action):
                try:
                    return self._run(command, reply)
                except IllegalAction:
                    pass
            fight = self._fight
            meant = guarded(fight.mode, action_meant, fight.game, command.fighter, command.action)
            command = replace(command, action=meant)
        return self._run(command, reply)

    def _run(self, command: Command, reply: Reply = no_reply, new: NewFight | None = None) -> None:
        """Raises `IllegalAction`, having changed nothing, if the rules refuse the command."""
        fight, self._command = self._fight, command
        already_out = len(fight.sides_out)
        events = fight.play(command)
        side = fight.side_of(command.fighter) if isinstance(command, Act) else None
        entry = Entry.after(self._last, self.runtime.unix_ms(), command, events, side)
        self._allowance.spend(entry, fight.mode.name)
        newly_out = fight.sides_out[already_out:]
        clocks = None if fight.result else self._timekeeper.after_command()
        self._submit(Append(self._id, entry, new, newly_out, fight.result, clocks), reply)

    def _submit(self, append: Append, reply: Reply) -> None:
        self._phase, self._reply = "committing", reply
        self._context.journal.write(append, self)

    # Waiting for the journal

    def _defer(self, message: FromPlayer | FromOperator | Open) -> None:
        if len(self._deferred) < MAX_DEFERRED_REQUESTS:
            self._deferred.append(message)
        else:
            message.reply(UNAVAILABLE)

    def _defer_once(self, message: Act | Abort | Remind | CheckClocks) -> None:
        # A clock that ran out while players could not reach the fight does not count.
        counts = not isinstance(message, Act) or self._context.can_serve()
        if counts and message not in self._deferred:
            self._deferred.append(message)

    def _retry_deferred(self) -> None:
        if self._deferred:
            deferred, self._deferred = self._deferred, []
            for message in deferred:
                self.tell(message)

    def _answer(self, verdict: Verdict) -> None:
        reply, self._reply = self._reply, no_reply
        reply(verdict)

    def _stall(self, _: Stalled) -> None:
        if self._phase == "committing":
            self._phase = "stalled"
            self.restart_clocks()
        self._answer(UNAVAILABLE)
        self._retry_deferred()

    def _fenced(self, _: Fenced) -> None:
        log.warning("fight fenced", fight=self._id)
        self._answer(ID_TAKEN if self._last is None else UNAVAILABLE)
        self.stop()

    def _committed(self, message: Committed) -> None:
        append = message.append
        self._last = append.entry
        self._answer(DONE)
        if append.result or self._phase == "draining":
            try:
                if append.result and append.result["reason"] != "aborted":
                    self._heroes.show_private(self._fight)
            finally:  # The result stands, even if the mode fails here.
                announce(self._node, append, None)
            self.stop()
            return
        timekeeper, self._phase = self._timekeeper, "idle"
        now = self._context.uptime.now()
        restarted = timekeeper.after_commit(now)
        announce(self._node, append, timekeeper.reading(now))
        self._heroes.update(self, self._fight, self._command, timekeeper.clocks, restarted)
        self._retry_deferred()


def _refuse(arena: Arena, message: FromPlayer | FromOperator | Open) -> None:
    message.reply(UNAVAILABLE)


def _ignore(arena: Arena, message: Mail) -> None:
    """For a hero's choice, or the end of parking, that this phase's end makes pointless."""


_Handlers: TypeAlias = dict[type, Callable[[Arena, Any], None]]

_WAITING: _Handlers = {
    FromPlayer: Arena._defer,
    FromOperator: Arena._defer,
    Open: Arena._defer,
    Remind: Arena._defer_once,
    Abort: Arena._defer_once,
    Act: _ignore,
    Unplayable: _ignore,
    CheckClocks: Arena._defer_once,
}
_WRITING: _Handlers = {Committed: Arena._committed, Stalled: Arena._stall, Fenced: Arena._fenced}
_REFUSING: _Handlers = {FromPlayer: _refuse, FromOperator: _refuse, Open: _refuse}

_HANDLERS: dict[Phase, _Handlers] = {
    "new": {Open: Arena._open},
    "recovering": {
        **_WAITING,
        Recovered: Arena._recovered,
        NeedsRules: Arena._park,
        Unplayable: Arena._lose,
        Over: lambda arena, _: arena.stop(),
    },
    "parked": {
        **_WAITING,
        FromPlayer: Arena._serve_parked,
        FromOperator: Arena._serve_operator,
        Open: lambda _, repeat: repeat.reply(DONE),
        Remind: Arena._announce_parked,
        Unplayable: Arena._lose,
    },
    "idle": {
        FromPlayer: Arena._serve,
        FromOperator: Arena._serve_operator,
        Act: Arena._play_unattended,
        Abort: Arena._give_up,
        Remind: Arena._remind,
        CheckClocks: Arena._sleep_or_check_clocks,
        Open: lambda _, repeat: repeat.reply(DONE),
    },
    "committing": _WAITING | _WRITING | {Act: Arena._defer_once},
    "stalled": _WAITING | _WRITING | _REFUSING | {FromOperator: Arena._serve_operator},
    "draining": _WAITING | _WRITING | _REFUSING,
}
