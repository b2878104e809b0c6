"""A mode's game, with all that every fight has in common.

`Fight` numbers the prompts, counts the rounds, knows who is at the controls of each side and frames
the game's events between `fight_started` and `fight_ended`. Since all of that derives from the
commands, playing them again restores it. Live fights, recovery, replays and simulations all run
here.

The compiled build checks annotations at run time, so what a game gives is made the declared type.
"""

from enum import Enum
from functools import partial
from typing import Any

import msgspec

from fracas.engine.clock import MAX_TURN_SECONDS
from fracas.engine.commands import Abort, Act, Command, Forfeit, Order, SetAutopilot, Setup, Start
from fracas.engine.dice import Dice, autopilot_dice, seed_hash
from fracas.engine.errors import IllegalAction
from fracas.engine.guard import OverLimitError, guarded
from fracas.engine.mode import Action, AnyMode, Event, Outcome, Turn
from fracas.engine.teams import final_places, in_teams, teams_out

MISSED_TURNS_BEFORE_AWAY = 3
MAX_ROUNDS_PER_COMMAND = 10_000
# Orders and switches to the autopilot fill the journal without moving the fight on. A side may
# send this many, and one more for each action played for it.
SPARE_REQUESTS = 100


class Control(Enum):
    PLAYER = "player"
    AWAY = "away"  # The autopilot plays until the player acts again.
    AUTOPILOT = "autopilot"


# On Python 3.11, reading a member through its enum costs ten times as much, and every turn does.
PLAYER, AWAY, AUTOPILOT = Control


class Fight:
    def __init__(self, mode: AnyMode, content: Any, setup: Setup) -> None:
        self.mode = mode
        self.content = content
        self.setup = setup
        loadouts = [seat.loadout for seat in setup.seats]
        chosen: dict[str, Any] = {}
        if mode.options_type:
            chosen["options"] = msgspec.convert(setup.options or {}, mode.options_type)
        start = partial(mode.start, **chosen)
        self.game = guarded(mode, start, content, loadouts, Dice(setup.seed), setup.rated)
        self.view = guarded(mode, self.game.opening)
        self.head = 0
        self.rounds = 0
        self.result: Event | None = None
        self.prompts: dict[str, int] = {}
        self.control = [AUTOPILOT if seat.bot else PLAYER for seat in setup.seats]
        self.orders: dict[str, Any] = {}
        self.acted_at: dict[str, int] = {}
        self.fallen: set[str] = set()
        self.sides_out: list[int] = []
        self.spare_requests = [SPARE_REQUESTS] * len(setup.seats)
        self._deserters: list[int] = []
        self._forfeited: set[int] = set()
        self._acted: set[int] = set()
        self._timed_out: set[int] = set()
        self._chose_autopilot: set[int] = set()
        self._away_since = [0] * len(setup.seats)
        self._missed = [0] * len(setup.seats)
        self._late: set[str] = set()
        self._last_prompt = 0
        self._sides: dict[str, int | None] = {}

    def play(self, command: Command) -> list[Event]:
        """Run a command and the end of any round that it completes.

        Raises `IllegalAction`, having changed nothing, if the rules refuse it.
        """
        return guarded(self.mode, self._play, command)

    def autopilot(self, turn: Turn, prompt: int) -> Action:
        dice = autopilot_dice(self.setup.seed, prompt)
        return guarded(self.mode, self.mode.autopilot, self.content, turn, dice)

    def turn(self, fighter: str) -> Turn:
        return guarded(self.mode, self._turn, fighter)

    def shows_return(self, side: int, prompt: int) -> bool:
        """Whether a late answer to this prompt shows that a player who is away has come back.

        An answer to a prompt from before it went away may be only a client that keeps retrying.
        """
        return self.control[side] is AWAY and self._away_since[side] <= prompt <= self._last_prompt

    def seconds(self, fighter: str) -> float | None:
        """Unlike the other methods, this leaves `guarded` to its caller."""
        seconds = self.game.seconds(fighter)
        if seconds is None or (type(seconds) in (int, float) and 0 < seconds <= MAX_TURN_SECONDS):
            return seconds
        raise ValueError(f"seconds must be over 0 and at most {MAX_TURN_SECONDS}, not {seconds!r}")

    def mid_turn(self, fighter: str) -> bool:
        """As for `seconds`, its caller is `guarded`."""
        return bool(self.game.mid_turn(fighter))

    def side_of(self, fighter: str) -> int | None:
        """None for scenery, and for a fighter that does not exist."""
        try:
            return self._sides[fighter]
        except KeyError:
            self._sides = {sheet["id"]: sheet["side"] for sheet in self.view["fighters"]}
            return self._sides.get(fighter)

    def _turn(self, fighter: str) -> Turn:
        game, side = self.game, self.side_of(fighter)
        private = None if side is None else game.private(side)
        return Turn(fighter, self.view, list(game.legal(fighter)), game.secrets(fighter), private)

    def _play(self, command: Command) -> list[Event]:
        if self.result is not None:
            raise IllegalAction("the fight is over")
        if isinstance(command, Act):
            if self.prompts.get(command.fighter) != command.prompt:
                raise IllegalAction(f"prompt {command.prompt} is not open")
            action = self.game.validate(command.fighter, command.action)
        elif type(command) is Forfeit and command.side in self.sides_out:
            raise IllegalAction("that side is already out of the fight")
        last_round = self.rounds + MAX_ROUNDS_PER_COMMAND
        try:
            events = self._act(command, action) if isinstance(command, Act) else self._run(command)
            while self.game.round_over and self.result is None:
                if self.rounds == last_round:
                    raise OverLimitError(
                        f"`end_round` of the mode {self.mode.name} keeps setting `round_over`"
                    )
                events += self._end_round()
        except IllegalAction as error:
            # The state has changed by now, so this must not pass for a harmless refusal.
            raise RuntimeError(f"{self.mode.name} refused an action outside `validate`") from error
        return events

    def _run(self, command: Start | Order | SetAutopilot | Forfeit | Abort) -> list[Event]:
        match command:
            case Start():
                return self._settle([self._fight_started(), *self.game.begin()])
            case Order(fighter, None):
                self.orders.pop(fighter, None)
                return []
            case Order(fighter, order):
                self.orders[fighter] = order
                if (side := self.side_of(fighter)) is not None:
                    self.spare_requests[side] -= 1
                return []
            case SetAutopilot(side, on):
                self.spare_requests[side] -= on
                if on:
                    self._chose_autopilot.add(side)
                return self._settle(self._set_control(side, AUTOPILOT if on else PLAYER))
            case Forfeit(side):
                return self._forfeit(side)
            case Abort():
                self.result = aborted(self.setup)
                self.prompts.clear()
                return self._fold([self.result])

    def _end_round(self) -> list[Event]:
        self.game.round_over = False
        self.rounds += 1
        return self._settle([{"type": "round_ended", "round": self.rounds}, *self.game.end_round()])

    def _fight_started(self) -> Event:
        event = {
            "type": "fight_started",
            "mode": self.mode.name,
            "sides": self.setup.sides(),
            "state": self.view,
            "seed_hash": seed_hash(self.setup.seed),
        }
        return event if self.setup.options is None else event | {"options": self.setup.options}

    def _act(self, act: Act, action: Action) -> list[Event]:
        fighter = act.fighter
        side = self.side_of(fighter)
        assert side is not None, "the game waits for scenery"
        if self._late and not self.game.mid_turn(fighter):
            self._late.discard(fighter)
        del self.prompts[fighter]
        self.spare_requests[side] += 1
        self.acted_at[fighter] = self.head + 1
        events = self._note_presence(act, side)
        events += self.game.act(fighter, action)
        return self._settle(events)

    def _note_presence(self, act: Act, side: int) -> list[Event]:
        if act.by == "player" or act.by == "order":
            self._acted.add(side)
            self._missed[side] = 0
            if act.by == "order":
                self.orders.pop(act.fighter, None)
            if self.control[side] is AWAY:
                return self._set_control(side, PLAYER)
        elif act.by == "timeout" and act.fighter not in self._late:
            # A late turn may take the autopilot several actions, but is missed only once.
            self._late.add(act.fighter)
            self._timed_out.add(side)
            self._missed[side] += 1
            away = self._missed[side] >= MISSED_TURNS_BEFORE_AWAY and self.control[side] is PLAYER
            timed_out = {"type": "timed_out", "side": side, "away": away}
            events = [timed_out] if self.setup.event_format >= 2 else []
            if away:
                self._away_since[side] = act.prompt
                events += self._set_control(side, AWAY)
            return events
        elif self.control[side] is AUTOPILOT and side not in self._forfeited:
            self._acted.add(side)
        return []

    def _absent(self) -> list[int]:
        """The sides that missed a turn and never played, and those that are still away."""
        never_came = self._timed_out - self._acted - self._chose_autopilot
        away = {side for side, control in enumerate(self.control) if control is AWAY}
        return sorted(never_came | (away - self._forfeited))

    def _set_control(self, side: int, control: Control) -> list[Event]:
        was_on, on = self.control[side] is not PLAYER, control is not PLAYER
        self.control[side] = control
        self._missed[side] = 0
        return [{"type": "autopilot", "side": side, "on": on}] if on != was_on else []

    def _forfeit(self, side: int) -> list[Event]:
        events = self._fold([{"type": "forfeited", "side": side}, *self.game.forfeit(side)])
        self._forfeited.add(side)
        standing = side not in self.sides_out
        if standing:
            self.sides_out.append(side)
            self.control[side] = AUTOPILOT
        # A side that the game has removed gets its place from the game, unless it has allies.
        if standing or self.setup.team_size > 1:
            self._deserters.append(side)
        return events + self._conclude("forfeit")

    def _settle(self, events: list[Event]) -> list[Event]:
        self._fold(events)
        events += self._conclude("won")
        return events

    def _fold(self, events: list[Event]) -> list[Event]:
        apply = self.mode.apply
        for event in events:
            self.view = apply(self.view, event)
            if event["type"] == "defeated":
                self._fall(event["fighter"])
        self.head += len(events)
        return events

    def _fall(self, fighter: str) -> None:
        self.fallen.add(fighter)
        self.orders.pop(fighter, None)
        side = self.side_of(fighter)
        if side is None or side in self.sides_out:
            return
        for sheet in self.view["fighters"]:
            if sheet["side"] == side and sheet["id"] not in self.fallen:
                return
        self.sides_out.append(side)

    def _conclude(self, reason: str) -> list[Event]:
        """End the fight if it is decided, or else prompt whoever the game now waits for."""
        outcome = self.game.outcome
        if outcome is None and self._deserters:
            outcome = self._walkover()
        if outcome is not None:
            self.result = self._fight_ended(outcome, reason)
            self.prompts.clear()
            return self._fold([self.result])
        if not self.game.round_over:
            self._open_prompts()
        return []

    def _walkover(self) -> Outcome | None:
        """The outcome if one team has no rival left, or the only team has no side left."""
        sides, size = len(self.setup.seats), self.setup.team_size
        teams, out = len(in_teams(self.setup.seats, size)), teams_out(self.sides_out, sides, size)
        if teams == 1 and self.setup.event_format >= 2:
            return Outcome.lost(sides) if out else None
        if len(out) < teams - 1:
            return None
        places = {team: teams - order for order, team in enumerate(out)}
        return Outcome(tuple(places.get(side // size, 1) for side in range(sides)))

    def _open_prompts(self) -> None:
        still_open, self.prompts = self.prompts, {}
        for fighter in self.game.waiting():
            if fighter in still_open:
                self.prompts[fighter] = still_open[fighter]
            else:
                self._last_prompt += 1
                self.prompts[fighter] = self._last_prompt
        if not self.prompts:
            raise RuntimeError(f"{self.mode.name} has no outcome, yet waits for nobody")

    def _fight_ended(self, outcome: Outcome, reason: str) -> Event:
        places, sides = list(outcome.places), len(self.setup.seats)
        # Ratings are written from these, in a commit that other fights share.
        if len(places) != sides or not all(isinstance(place, int) for place in places):
            raise ValueError(f"an outcome needs a place for each of {sides} sides, not {places}")
        winners: list[int] = []
        if outcome.all_lost:
            reason = "lost"
        else:
            places = final_places(places, self.setup.team_size, self._deserters)
            winners = [side for side, place in enumerate(places) if place == 1]
            if len({side // self.setup.team_size for side in winners}) != 1:
                reason, winners = "draw", []
        event = {
            "type": "fight_ended",
            "reason": reason,
            "winner": winners[0] if winners else None,
            "places": places,
            "rated": self.setup.rated,
            "seed": self.setup.seed,
        }
        if self.setup.event_format >= 2:
            event["winners"] = winners
            event["absent"] = self._absent()
            event["forfeited"] = sorted(self._forfeited)
            event["acted"] = sorted(self._acted)
        return event if outcome.report is None else event | {"report": outcome.report}


def aborted(setup: Setup) -> Event:
    """The last event of a fight that cannot go on. It needs no rules, which may be what broke."""
    lists_of_sides = ("winners", "absent", "forfeited", "acted")
    return {
        "type": "fight_ended",
        "reason": "aborted",
        "winner": None,
        "places": [1] * len(setup.seats),
        "rated": False,
        "seed": setup.seed,
    } | ({name: [] for name in lists_of_sides} if setup.event_format >= 2 else {})
