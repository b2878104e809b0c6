"""Fights with no server, clock or journal."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from fracas.engine.bot_names import bot_names
from fracas.engine.commands import Act, Command, Seat, Setup, Start
from fracas.engine.dice import Dice, autopilot_dice
from fracas.engine.errors import FracasError
from fracas.engine.fight import Fight
from fracas.engine.guard import guarded
from fracas.engine.mode import Action, AnyMode, Event, Turn
from fracas.engine.teams import sides_needed

Strategy: TypeAlias = Callable[[Turn, Dice], Action]

MAX_ACTIONS = 200_000


def fill_with_bots(
    mode: AnyMode,
    content: Any,
    seed: str,
    seats: Sequence[Seat | None] = (),
    size: int | None = None,
) -> tuple[Seat, ...]:
    """Put bots that match the first seat in the free ones, which are None or beyond the last.

    The fight has `size` sides, or else the fewest that the mode can play with.
    """
    dice, names = Dice(f"{seed}/bots"), bot_names(seed)
    first = next(filter(None, seats), None)
    filled = []
    for seat in [*seats, *[None] * ((size or sides_needed(mode, len(seats))) - len(seats))]:
        if seat is None:
            rival = first.loadout if first else None
            loadout = guarded(mode, mode.bot_loadout, content, dice, rival)
            filled.append(Seat(None, next(names), loadout, bot=True))
        else:
            filled.append(seat)
        first = first or filled[0]
    return tuple(filled)


def bot_fight(mode: AnyMode, content: Any, seed: str, seats: Sequence[Seat] = ()) -> Fight:
    """The full fight between bots that a seed stands for, not yet started."""
    filled = fill_with_bots(mode, content, seed, seats, mode.max_players)
    return Fight(mode, content, Setup.new(mode, seed, filled))


def play_out(fight: Fight, strategies: Mapping[int, Strategy] | None = None) -> Iterator[Event]:
    """Play a new fight to its end. Sides with no strategy are left to the autopilot."""
    for _, events in play_commands(fight, strategies):
        yield from events


def play_commands(
    fight: Fight, strategies: Mapping[int, Strategy] | None = None
) -> Iterator[tuple[Command, list[Event]]]:
    """As `play_out`, but gives each command with its events."""
    yield Start(), fight.play(Start())
    actions = 0
    while fight.result is None:
        if actions == MAX_ACTIONS:
            raise FracasError(f"the fight has not ended after {MAX_ACTIONS:,} actions")
        actions += 1
        fighter, prompt = next(iter(fight.prompts.items()))
        side = fight.side_of(fighter)
        if strategies and side is not None and side in strategies:
            action = strategies[side](fight.turn(fighter), autopilot_dice(fight.setup.seed, prompt))
        else:
            known = guarded(fight.mode, fight.game.autopilot_action, fighter)
            action = known or fight.autopilot(fight.turn(fighter), prompt)
        act = Act(prompt, fighter, action, "autopilot")
        yield act, fight.play(act)
