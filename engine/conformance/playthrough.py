"""One fight, played once with every check on, and then again from its commands."""

from collections.abc import Iterator
from copy import copy
from enum import StrEnum
from typing import Any

import msgspec

from fracas.engine.commands import Act, Command, Forfeit, Setup, Start
from fracas.engine.conformance.data_checks import (
    DataChecker,
    Nonconformance,
    attributed_to,
    packed,
    round_trip,
    shown,
)
from fracas.engine.conformance.fuzz import mutations
from fracas.engine.dice import Dice, autopilot_dice
from fracas.engine.errors import IllegalAction
from fracas.engine.fight import Fight
from fracas.engine.guard import guarded
from fracas.engine.mode import AnyMode, Event, Turn, View

# About how many of a fight's prompts are sent mutated actions, and how many each gets.
PROMPTS_FUZZED = 20
MUTATIONS_PER_PROMPT = 100


class Style(StrEnum):
    RANDOM = "random play"
    AUTOPILOT = "autopilot play"
    FORFEITS = "random play with forfeits"
    FIRST = "always the first legal action"
    LAST = "always the last legal action"


class Playthrough:
    def __init__(self, mode: AnyMode, content: Any, setup: Setup, style: Style) -> None:
        self.mode = mode
        self.content = content
        self.setup = setup
        self.style = style
        self.commands: list[Command] = []
        self.events: list[list[Event]] = []
        """What each command led to."""
        self._dice = Dice(f"{setup.seed}/players")
        self._checker = DataChecker()

    def play(self, max_actions: int) -> None:
        watched = copy(self.mode)
        watched.apply = self._apply  # type: ignore[method-assign]
        with attributed_to("start or opening"):
            fight = Fight(watched, self.content, self.setup)
            self._check_fighters(self._checker.check("the opening view", fight.view), [])
        self._run(fight, Start())
        while fight.result is None:
            if len(self.commands) > max_actions:
                raise Nonconformance(f"the fight has not ended after {max_actions} actions")
            self._run(fight, self._next_command(fight))
        self._checker.confirm_unchanged()
        places = fight.result["places"]
        if min(places) != 1 and fight.result["reason"] != "lost":
            raise Nonconformance(f"the outcome needs a place for each side, from 1, not {places}")

    def replay(self) -> None:
        """Rerun the commands as recovery does, and again with mutated actions between them."""
        with attributed_to("a second run of the same seed and actions"):
            self.compare(list(rerun(self.mode, self.content, self.setup, self.commands)))
        cause = "validate or legal changed the fight, though a refused action must change nothing"
        with attributed_to(f"{cause}: a later action"):
            self.compare(list(self._rerun_fuzzed()), cause)

    def compare(
        self, again: list[list[Event]], cause: str = "the same seed and actions gave other events"
    ) -> None:
        for step, (first, second) in enumerate(zip(self.events, again, strict=True)):
            if first != second:
                raise Nonconformance(
                    f"{cause}: at step {step}, {shown(first)} became {shown(second)}"
                )

    def _run(self, fight: Fight, command: Command) -> None:
        with attributed_to(f"step {len(self.commands)}, {shown(command)},"):
            self.events.append(fight.play(command))
        self.commands.append(command)
        self._check_private(fight)

    def _check_private(self, fight: Fight) -> None:
        for side in range(len(self.setup.seats)):
            with attributed_to(f"private, asked for side {side},"):
                private, again = fight.game.private(side), fight.game.private(side)
            if private is None:
                continue
            if not isinstance(private, dict):
                raise Nonconformance(f"private gives a map or None, not {shown(private)}")
            if self._checker.check("a side's private view", private) != again:
                raise Nonconformance("private gave another view when it was asked again")

    def _next_command(self, fight: Fight) -> Command:
        if self.style is Style.FORFEITS and self._dice.chance(1, 5):
            standing = [s for s in range(len(self.setup.seats)) if s not in fight.sides_out]
            if standing:
                return Forfeit(self._dice.choice(standing))
        fighter, prompt = self._dice.choice(list(fight.prompts.items()))
        if fight.side_of(fighter) is None:
            raise Nonconformance(f"waiting lists {fighter!r}, which is no side's fighter")
        with attributed_to("legal or secrets"):
            turn = fight.turn(fighter)
        self._checker.check("a list of legal actions", turn.legal)
        self._checker.check("a fighter's secrets", turn.secrets)
        with attributed_to("seconds"):
            guarded(fight.mode, fight.seconds, fighter)
        if not turn.legal:
            raise Nonconformance(f"{fighter!r} must choose, but has no legal action")
        for action in round_trip(turn.legal):
            if not _accepts(fight, fighter, action):
                raise Nonconformance(f"the listed action {shown(action)} is refused")
        return Act(prompt, fighter, round_trip(self._choose(fight, turn, prompt)), "player")

    def _choose(self, fight: Fight, turn: Turn, prompt: int) -> Any:
        if self.style is Style.AUTOPILOT:
            return self._ask_autopilot(fight, turn, prompt)
        if self.style in (Style.FIRST, Style.LAST):
            return turn.legal[0 if self.style is Style.FIRST else -1]
        action = self._dice.choice(turn.legal)
        # Whatever `validate` lets through, listed or not, `act` must be able to play.
        mutant = self._dice.choice(list(mutations(action)))
        return mutant if _accepts(fight, turn.fighter, mutant) else action

    def _ask_autopilot(self, fight: Fight, turn: Turn, prompt: int) -> Any:
        def choice() -> Any:
            with attributed_to("autopilot"):
                dice = autopilot_dice(self.setup.seed, prompt)
                return self.mode.autopilot(self.content, turn, dice)

        action = self._checker.check("the autopilot's action", choice())
        if prompt <= PROMPTS_FUZZED and choice() != action:
            raise Nonconformance("the autopilot chose otherwise with the same turn and dice")
        with attributed_to("autopilot_action"):
            if fight.game.autopilot_action(turn.fighter) not in (None, action):
                raise Nonconformance(f"autopilot_action is not the autopilot's {shown(action)}")
        if not _accepts(fight, turn.fighter, round_trip(action)):
            raise Nonconformance(f"the autopilot's action {shown(action)} is refused")
        return action

    def _apply(self, view: View, event: Event) -> View:
        if not isinstance(event, dict) or not isinstance(event.get("type"), str):
            raise Nonconformance(f"an event is a map with a `type`, not {shown(event)}")
        self._checker.check(f"a {event['type']!r} event", event)
        before = packed((view, event))
        with attributed_to(f"apply, given {shown(event)},"):
            after = self.mode.apply(view, event)
        if packed((view, event)) != before:
            raise Nonconformance(
                f"apply changed the view or event that it was given: {shown(event)}"
            )
        self._checker.check(f"the view after a {event['type']!r} event", after)
        self._check_fighters(after, view["fighters"])
        with attributed_to("apply, which must ignore unknown events,"):
            if self.mode.apply(after, {"type": "from_a_later_version"}) != after:
                raise Nonconformance("apply must ignore unknown events, but gave another view")
        return after

    def _check_fighters(self, view: View, earlier: list[Any]) -> None:
        sides = (None, *range(len(self.setup.seats)))
        sheets = view.get("fighters") if isinstance(view, dict) else None
        if not isinstance(sheets, list):
            raise Nonconformance(f"a view is a map with a list of `fighters`, not {shown(view)}")
        for sheet in sheets:
            match sheet:
                case {"id": str(), "kind": str(), "side": side} if side in sides:
                    continue
            raise Nonconformance(f"a sheet needs an `id`, a `kind` and a `side`: {shown(sheet)}")
        ids = [sheet["id"] for sheet in sheets]
        if len(set(ids)) < len(ids):
            raise Nonconformance(f"two fighters share an id: {shown(ids)}")
        if ids[: len(earlier)] != [sheet["id"] for sheet in earlier]:
            raise Nonconformance(f"`fighters` shrank or changed order, to {shown(ids)}")

    def _rerun_fuzzed(self) -> Iterator[list[Event]]:
        fight = Fight(self.mode, self.content, self.setup)
        for command in self.commands:
            if isinstance(command, Act) and self._dice.chance(PROMPTS_FUZZED, len(self.commands)):
                action = self._dice.choice(fight.turn(command.fighter).legal)
                for mutant in self._dice.shuffled(mutations(action))[:MUTATIONS_PER_PROMPT]:
                    _accepts(fight, command.fighter, mutant)
            yield fight.play(command)


def rerun(
    mode: AnyMode, content: Any, setup: Setup, commands: list[Command]
) -> Iterator[list[Event]]:
    """Each command's events. A command that is now refused leads to none."""
    stored = msgspec.msgpack.encode((setup, commands))
    setup, commands = msgspec.msgpack.decode(stored, type=tuple[Setup, list[Command]])
    fight = Fight(mode, content, setup)
    for command in commands:
        try:
            yield fight.play(command)
        except IllegalAction:
            yield []


def _accepts(fight: Fight, fighter: str, action: object) -> bool:
    try:
        fight.game.validate(fighter, action)
    except IllegalAction:
        return False
    except Exception as error:
        raise Nonconformance(
            f"validate may raise only IllegalAction, but {shown(action)} raised {error!r}"
        ) from error
    return True
