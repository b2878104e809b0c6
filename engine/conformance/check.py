"""The whole check: content, loadouts, options, then fights in each style of play."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import msgspec

from fracas.engine.clock import Clock
from fracas.engine.commands import Seat, Setup, Start, Terms
from fracas.engine.conformance.data_checks import (
    DataChecker,
    Nonconformance,
    attributed_to,
    round_trip,
    shown,
)
from fracas.engine.conformance.fuzz import NUMBERS, mutations
from fracas.engine.conformance.playthrough import Playthrough, Style
from fracas.engine.conformance.restart import rerun_in_subprocess
from fracas.engine.content import load_content
from fracas.engine.dice import Dice
from fracas.engine.errors import BadLoadout, FracasError
from fracas.engine.fight import Fight
from fracas.engine.mode import AnyMode, Data
from fracas.engine.offline import fill_with_bots
from fracas.engine.options import check_options_type, checked_options
from fracas.engine.registry import find_mode
from fracas.engine.teams import check_team_size, sides_needed


def check_mode(
    mode: str | AnyMode,
    *,
    fights: int = 20,
    seed: str = "conformance",
    content: str | Path | None = None,
    max_actions: int = 50_000,
) -> None:
    """Raise `Nonconformance` at the first promise that a mode breaks.

    `mode` is an installed mode's name, or else an instance, whose fights cannot then be replayed in
    a second process. `content` is a folder of content files. Five `fights` cover each style of play
    once. A fight that outlasts `max_actions` counts as endless.
    """
    if fights < 1:
        raise ValueError("the check needs one fight at least")
    rules = find_mode(mode) if isinstance(mode, str) else mode
    with _located(rules, f"seed {seed!r}"):
        with attributed_to("the mode's declaration"):
            check_team_size(rules)
            check_options_type(rules)
        stored = _stored_content(rules, Path(content) if content else None)
        _check_loadouts(rules, stored, seed)
        choices = _accepted_options(rules, stored, seed)
        with attributed_to("the mode's clock"):
            msgspec.convert(msgspec.to_builtins(rules.clock), Clock | None)

    playthroughs = []
    sizes = cycle((rules.max_players, sides_needed(rules, 1)))
    for number, style, size in zip(range(fights), cycle(Style), sizes):
        fight_seed = f"{seed}-{number}"
        options = Dice(fight_seed).choice(choices) if number >= len(Style) else choices[0]
        where = f"seed {fight_seed!r}, {size} sides, {style}"
        with _located(rules, f"{where}, options {shown(options)}" if options else where):
            seats = _drawn_seats(rules, stored, fight_seed, size)
            setup = Setup.new(rules, fight_seed, seats, number % 3 == 2, Terms(options))
            playthrough = Playthrough(rules, stored, setup, style)
            playthrough.play(max_actions)
            playthrough.replay()
        playthroughs.append(playthrough)

    if isinstance(mode, str):
        with _located(rules, f"seed {seed!r}"):
            reruns = rerun_in_subprocess(stored, playthroughs)
        for playthrough, again in zip(playthroughs, reruns, strict=True):
            with _located(rules, f"seed {playthrough.setup.seed!r}, {playthrough.style}"):
                playthrough.compare(
                    again, "a new process gave other events, as a set's order would"
                )


@contextmanager
def _located(mode: AnyMode, where: str) -> Iterator[None]:
    try:
        yield
    except Nonconformance as failure:
        raise Nonconformance(f"{mode.name} ({where}): {failure}") from failure.__cause__


def _stored_content(mode: AnyMode, folder: Path | None) -> Any:
    with attributed_to("loading the content"):
        content = load_content(mode, folder)
    with attributed_to("storing the content and reading it back"):
        plain = DataChecker().check("the content", round_trip(msgspec.to_builtins(content)))
        stored = msgspec.convert(plain, mode.content_type)
    if stored != content:
        raise Nonconformance(f"the content comes back from storage as another: {shown(stored)}")
    return stored


def _drawn_seats(mode: AnyMode, content: Any, seed: str, size: int) -> tuple[Seat, ...]:
    with attributed_to("bot_loadout"):
        seats, again = (fill_with_bots(mode, content, seed, size=size) for _ in range(2))
    DataChecker().check("a bot's loadout", [seat.loadout for seat in seats])
    if seats != again:
        raise Nonconformance("bot_loadout drew another loadout with the same dice")
    return tuple(Seat(f"player-{n}", f"Player {n}", seat.loadout) for n, seat in enumerate(seats))


def _check_loadouts(mode: AnyMode, content: Any, seed: str) -> None:
    with attributed_to("loadout, asked for the defaults,"):
        default = DataChecker().check("the default loadout", mode.loadout(content, None, None))
    with attributed_to("bot_loadout"):
        drawn = mode.bot_loadout(content, Dice(seed), None)
    requests: list[tuple[Any, int | None]] = [(None, level) for level in NUMBERS]
    requests += [(wish, None) for sound in (default, drawn) for wish in mutations(sound)]

    fielded: list[Data] = []
    for wish, level in requests:
        asked = f"the wish {shown(wish)} at level {level}"
        with attributed_to(f"loadout may raise only BadLoadout, but {asked}"):
            try:
                loadout = mode.loadout(content, round_trip(wish), level)
            except BadLoadout:
                continue
        if loadout not in fielded:
            fielded.append(DataChecker().check(f"the loadout for {asked}", loadout))
            with attributed_to(f"loadout accepted {asked}, but starting a fight with it"):
                _start_with(mode, content, seed, loadout)


def _accepted_options(mode: AnyMode, content: Any, seed: str) -> list[Data | None]:
    """The defaults, and then each change to one option that the mode lets through."""
    with attributed_to("checking the default options"):
        accepted = [default := checked_options(mode, content, None)]
    if mode.options_type is None:
        return accepted
    wishes = [wish for wish in mutations(default) if isinstance(wish, dict)]
    for field in msgspec.inspect.type_info(mode.options_type).fields:  # type: ignore[attr-defined]
        wishes += ({field.encode_name: value} for value in _telling_values(field.type))
    for wish in wishes:
        with attributed_to(f"option_problems, given {shown(wish)},"):
            try:
                options = checked_options(mode, content, round_trip(wish))
            except FracasError:
                continue
        if options not in accepted:
            accepted.append(options)
            with attributed_to(f"the options {shown(options)} were accepted, but starting a fight"):
                seats = fill_with_bots(mode, content, seed)
                Fight(mode, content, Setup.new(mode, seed, seats, terms=Terms(options))).play(
                    Start()
                )
    return accepted


def _telling_values(kind: msgspec.inspect.Type) -> Iterable[object]:
    """Each choice of a type that lists them, or a number's bounds."""
    match kind:
        case msgspec.inspect.LiteralType(values=values):
            return values
        case msgspec.inspect.EnumType(cls=members):
            return [member.value for member in members]
        case msgspec.inspect.IntType() | msgspec.inspect.FloatType():
            return [kind.ge, kind.le]
        case msgspec.inspect.Metadata(type=inner):
            return _telling_values(inner)
    return [True, False]


def _start_with(mode: AnyMode, content: Any, seed: str, loadout: Data) -> None:
    """Do all that a server does with a loadout that it has accepted."""
    for question in (mode.tier, mode.fielded, mode.traits):
        question(content, loadout)
    seats = fill_with_bots(mode, content, seed, [Seat("player", "Player", loadout)])
    Fight(mode, content, Setup.new(mode, seed, seats)).play(Start())
