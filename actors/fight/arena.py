"""One fight's coordinator, and the only writer of its state.

The arena runs a command, sends the entry to the journal, and shows nothing until it is committed:
no acknowledgement, no event, no prompt. Meanwhile other commands wait their turn, so the journal
never holds two pending entries of one fight.

    Chosen ──► run it ──► EndRound, if due ──► journal ──► Committed ──► ack, feed, heroes

After an exception the state in memory cannot be trusted, so it is rebuilt from the journal. After a
second the fight ends as `aborted`.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import structlog
from msgspec import Struct

from fracas.actors.fight import late_requests, validation
from fracas.actors.fight.hero import Answered, Chosen, HeroContext, HeroFailed
from fracas.actors.fight.heroes import Heroes
from fracas.actors.fight.recovery import Over, Recovered, Unplayable, recover
from fracas.actors.journal import Committed, Fenced, Journal, Stalled, Write
from fracas.actors.messages import (
    COULD_NOT_START,
    DONE,
    NOT_YOUR_FIGHT,
    UNAVAILABLE,
    Answer,
    Batch,
    Done,
    Head,
    Matched,
    PlayerRequest,
    Refused,
    Remind,
    Reply,
    no_reply,
)
from fracas.actors.node import Node
from fracas.actors.rulebooks import Rulebook
from fracas.actors.runtime import Actor
from fracas.engine.commands import Abort, Act, Chooser, Command, Order, SetAutopilot, Start
from fracas.engine.errors import IllegalAction
from fracas.engine.fight import AWAY, Fight, aborted
from fracas.engine.mode import Event
from fracas.store.records import Append, Entry, NewFight

log = structlog.get_logger()

MAX_WAITING_REQUESTS = 256

ID_TAKEN = Refused("stale", "that fight has already been started")


class Open(Struct, frozen=True):
    new_fight: NewFight
    reply: Reply


class AwaitOpening(Struct, frozen=True):
    """A repeated `Open`."""

    reply: Reply


class Recover:
    pass


class Asked(Struct, frozen=True):
    request: PlayerRequest
    reply: Reply


class RestartClocks:
    """Players can reach the fight again."""


class EndRound:
    """From the arena to itself."""


Waiting: TypeAlias = Chosen | Asked | AwaitOpening | HeroFailed | Remind | RestartClocks
Mail: TypeAlias = (
    Waiting
    | Open
    | Recover
    | Recovered
    | Unplayable
    | Over
    | EndRound
    | Committed
    | Stalled
    | Fenced
)


class _Draft(Struct):
    """A command that has run, and is not yet committed. It has an `append` once in the journal."""

    command: Command
    events: list[Event]
    reply: Reply
    new_fight: NewFight | None = None
    append: Append | None = None


@dataclass(frozen=True, slots=True)
class ArenaContext:
    """What a node's arenas share. `on_stop` hears of each that stops.

    While the node is not `in_touch`, nothing is played for anyone. `RestartClocks` follows that.
    """

    node: Node
    journal: Journal
    recoveries: asyncio.Semaphore
    on_stop: Callable[[str], None]
    can_serve: Callable[[], bool]


class Arena(Actor[Mail]):
    def __init__(self, backstage: ArenaContext, fight_id: str) -> None:
        super().__init__(backstage.node.runtime)
        self._backstage = backstage
        self._node = backstage.node
        self._id = fight_id
        self._fight: Fight | None = None
        self._troupe: Heroes | None = None
        self._last: Entry | None = None
        self._draft: _Draft | None = None
        self._waiting: list[Waiting] = []
        self._sides_out = 0
        self._failures = 0
        self._stalled = False
        self._halted = False

    def route(self, request: PlayerRequest, reply: Reply) -> None:
        """Address a request: an answer goes to the hero that holds its prompt."""
        if (
            isinstance(request, Answer)
            and self._troupe
            and (hero := self._troupe.prompted(request.prompt))
        ):
            accepted = hero.offer(Answered(request, reply))
        else:
            accepted = self.offer(Asked(request, reply))
        if not accepted:
            reply(UNAVAILABLE)

    def halt(self) -> None:
        """Take no more commands, and stop once the last is committed."""
        self._halted = True
        if self._draft is None:
            self.stop()

    def receive(self, message: Mail) -> None:
        match message:
            case Committed():
                self._committed()
            case Chosen():
                self._consider(message)
            case Asked() | Remind() | HeroFailed() | AwaitOpening() | RestartClocks():
                if self._fight and self._troupe and self._draft is None:
                    self._handle(message, self._fight, self._troupe)
                else:
                    self._defer(message)
            case EndRound():
                if self._fight and self._draft:
                    self._draft.events += self._fight.end_round()
                    self._finish_draft(self._fight, self._draft)
            case Stalled():
                self._stall()
            case Fenced():
                log.warning("fight fenced", fight=self._id)
                self._drop_draft(ID_TAKEN if self._last is None else UNAVAILABLE)
                self.stop()
            case Open():
                self._open(message)
            case Recover():
                self._recover()
            case Recovered(book, fight, last):
                self._last = last
                self._node.bus.publish(self._id, Head(last.head))
                self._stage(book, fight).brief(None, restart_clocks=True)
                self._resume()
            case Unplayable(setup, last):
                self._last = last
                self._draft = draft = _Draft(Abort(), [aborted(setup)], no_reply)
                entry = Entry.after(last, self.runtime.unix_ms(), draft.command, draft.events)
                self._submit(draft, Append(self._id, entry, result=draft.events[0]))
            case Over():
                self.stop()

    def failed(self, error: Exception, message: Mail | None) -> None:
        self._failures += 1
        # With the journal, this reproduces the failure. The seed stays out of the log.
        log.error(
            "arena failed",
            fight=self._id,
            after_entry=self._last.number if self._last else None,
            command=repr(self._draft.command if self._draft else _command_in(message)),
            exc_info=error,
        )
        verdict = UNAVAILABLE if self._last else COULD_NOT_START
        if self._draft is None:
            _reply_in(message)(verdict)
        self._drop_draft(verdict)
        self._strike_set()
        if self._last is None or self._failures > 2 or self._halted:
            self.stop()
        else:
            self._recover()

    def dead_letter(self, message: Mail) -> None:
        if isinstance(message, Asked):
            self._look_back(message.request, message.reply, closed=False)
        elif isinstance(message, Chosen) and message.answered:
            self._look_back(message.answered.answer, message.answered.reply, closed=False)
        elif isinstance(message, Open | AwaitOpening):
            message.reply(DONE if self._last else UNAVAILABLE)

    def stop(self) -> None:
        if self.alive:
            super().stop()
            self._strike_set()
            self._resume()
            self._backstage.on_stop(self._id)

    def _open(self, message: Open) -> None:
        setup = message.new_fight.setup
        book = self._node.rulebooks.cached(setup.mode, message.new_fight.content)
        if book is None:
            raise LookupError(f"this node lacks that content of {setup.mode}")
        fight = Fight(book.mode, book.content, setup)
        self._stage(book, fight)
        self._run(fight, Start(), message.reply, message.new_fight)

    def _recover(self) -> None:
        async def in_turn() -> Mail:
            async with self._backstage.recoveries:
                return await recover(self._node, self._id, give_up=self._failures > 1)

        self.spawn(in_turn)

    def _stage(self, book: Rulebook, fight: Fight) -> Heroes:
        self._fight = fight
        self._sides_out = len(fight.sides_out)
        self._troupe = Heroes(
            HeroContext(self._node, self._id, fight.setup.seed, book, self), fight
        )
        return self._troupe

    def _strike_set(self) -> None:
        if self._troupe:
            self._troupe.dismiss()
        self._fight = self._troupe = None

    def _defer(self, message: Waiting) -> None:
        reply = _reply_in(message)
        if reply is not no_reply and (self._stalled or len(self._waiting) >= MAX_WAITING_REQUESTS):
            reply(UNAVAILABLE)
        elif not isinstance(message, Remind) or not any(
            isinstance(other, Remind) for other in self._waiting
        ):
            self._waiting.append(message)

    def _resume(self) -> None:
        if self._waiting:
            waiting, self._waiting = self._waiting, []
            for message in waiting:
                self.tell(message)

    def _consider(self, chosen: Chosen) -> None:
        if chosen.answered is None and not self._backstage.can_serve():
            return
        if self._fight is None or self._draft:
            self._defer(chosen)
        elif chosen.answered:
            self._play_answer(self._fight, chosen.act, chosen.answered)
        else:
            self._play_unattended(self._fight, chosen.act)

    def _handle(self, message: Waiting, fight: Fight, troupe: Heroes) -> None:
        match message:
            case Asked(Answer(prompt=prompt) as answer, reply) if troupe.prompted(prompt):
                self.route(answer, reply)
            case Asked(request, reply):
                self._grant(fight, request, reply)
            case Remind():
                self._node.bus.publish(self._id, Head(fight.head))
                troupe.remind()
            case HeroFailed(fighter):
                troupe.restart(message)
                if fighter in fight.prompts:
                    self._play_default(fight, fighter, "autopilot")
            case AwaitOpening(reply):
                reply(DONE)
            case RestartClocks():
                troupe.brief(None, restart_clocks=True)

    def _play_answer(self, fight: Fight, act: Act, answered: Answered) -> None:
        if validation.overtaken(fight, act):
            self._grant(fight, answered.answer, answered.reply)
            return
        try:
            self._run(fight, act, answered.reply)
        except IllegalAction as refusal:
            answered.reply(Refused("illegal", str(refusal)))

    def _play_unattended(self, fight: Fight, act: Act) -> None:
        if validation.overtaken(fight, act):
            return
        try:
            self._run(fight, act)
        except IllegalAction as refusal:
            if act.by == "order":
                self._run(fight, Order(act.fighter, None))
            else:
                log.warning("autopilot refused", fight=self._id, cause=str(refusal))
                self._play_default(fight, act.fighter, act.by)

    def _play_default(self, fight: Fight, fighter: str, by: Chooser) -> None:
        self._run(fight, Act(fight.prompts[fighter], fighter, fight.game.legal(fighter)[0], by))

    def _grant(self, fight: Fight, request: PlayerRequest, reply: Reply) -> None:
        side = fight.setup.side_of(request.player)
        if side is None:
            reply(NOT_YOUR_FIGHT)
        elif isinstance(request, Answer):
            # Even a late answer shows that a player is back.
            if fight.control[side] is AWAY:
                self._run(fight, SetAutopilot(side, False))
            self._look_back(request, reply, closed=True)
        elif isinstance(verdict := validation.rule_on(fight, side, request), Refused | Done):
            reply(verdict)
        else:
            self._run(fight, verdict, reply)

    def _look_back(self, request: PlayerRequest, reply: Reply, closed: bool) -> None:
        late_requests.judge_later(self._node, self._id, request, reply, closed)

    def _run(
        self,
        fight: Fight,
        command: Command,
        reply: Reply = no_reply,
        new_fight: NewFight | None = None,
    ) -> None:
        events = fight.step(command)
        self._draft = draft = _Draft(command, events, reply, new_fight)
        self._finish_draft(fight, draft)

    def _finish_draft(self, fight: Fight, draft: _Draft) -> None:
        if fight.round_over:
            # The round's end joins the entry of the action that brought it: one commit, one write.
            self.tell(EndRound())
            return
        if fight.result:
            # Ratings are written with it, in a commit that other fights share.
            validation.check_places(fight.result["places"], len(fight.setup.seats))
        command = draft.command
        side = fight.side_of(command.fighter) if isinstance(command, Act) else None
        entry = Entry.after(self._last, self.runtime.unix_ms(), command, draft.events, side)
        newly_out = fight.sides_out[self._sides_out :]
        self._sides_out += len(newly_out)
        self._submit(draft, Append(self._id, entry, draft.new_fight, newly_out, fight.result))

    def _submit(self, draft: _Draft, append: Append) -> None:
        draft.append = append
        self._backstage.journal.tell(Write(append, self))

    def _drop_draft(self, verdict: Refused) -> None:
        if self._draft:
            self._draft.reply(verdict)
            self._draft = None

    def _stall(self) -> None:
        self._stalled = True
        if self._draft:
            self._draft.reply(UNAVAILABLE)
            self._draft.reply = no_reply
        self._resume()

    def _committed(self) -> None:
        draft, self._draft = self._draft, None
        assert draft
        assert draft.append
        self._last = draft.append.entry
        draft.reply(DONE)
        self._announce(draft.append)
        if draft.append.result or self._halted or self._troupe is None:
            self.stop()
            return
        was_stalled, self._stalled = self._stalled, False
        if was_stalled:
            # Players were turned away while their clocks ran.
            self._waiting = [item for item in self._waiting if not isinstance(item, Chosen)]
        self._troupe.brief(draft.command, restart_clocks=was_stalled)
        self._resume()

    def _announce(self, append: Append) -> None:
        bus = self._node.bus
        if append.new_fight:
            setup = append.new_fight.setup
            players = [seat.player for seat in setup.seats]
            log.info("fight started", fight=self._id, mode=setup.mode, players=players)
            for side, player in enumerate(players):
                if player is not None:
                    bus.notify(player, Matched(self._id, setup.mode, side))
        if append.entry.size:
            bus.publish(self._id, Batch.of(append.entry))
        if append.result:
            reason = append.result["reason"]
            log.info("fight ended", fight=self._id, reason=reason, winner=append.result["winner"])
            self.runtime.metrics.fights_ended.labels(reason).inc()


def _reply_in(message: Mail | None) -> Reply:
    if isinstance(message, Chosen) and message.answered:
        return message.answered.reply
    return message.reply if isinstance(message, Asked | Open | AwaitOpening) else no_reply


def _command_in(message: Mail | None) -> object:
    if isinstance(message, Chosen):
        return message.act
    return message.request if isinstance(message, Asked) else None
