"""The whole check: content, loadouts, then fights in each style of play."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import msgspec

from fracas.engine.commands import Seat, Setup, Start
from fracas.engine.conformance.junk import NUMBERS, spoiled
from fracas.engine.conformance.restart import rerun_elsewhere
from fracas.engine.conformance.trial import Style, Trial
from fracas.engine.conformance.witness import Nonconformance, Witness, blaming, resent, shown
from fracas.engine.content import load_content
from fracas.engine.dice import Dice
from fracas.engine.errors import BadLoadout
from fracas.engine.fight import Fight
from fracas.engine.mode import AnyMode, Data
from fracas.engine.offline import fill_with_bots
from fracas.engine.registry import find_mode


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
        stored = _stored_content(rules, Path(content) if content else None)
        _check_loadouts(rules, stored, seed)

    trials = []
    sizes = cycle((rules.max_players, rules.min_players))
    for number, style, size in zip(range(fights), cycle(Style), sizes):
        fight_seed = f"{seed}-{number}"
        with _located(rules, f"seed {fight_seed!r}, {size} sides, {style}"):
            seats = _drawn_seats(rules, stored, fight_seed, size)
            setup = Setup(rules.name, rules.rules_version, fight_seed, seats, number % 3 == 2)
            trial = Trial(rules, stored, setup, style)
            trial.play(max_actions)
            trial.replay()
        trials.append(trial)

    if isinstance(mode, str):
        with _located(rules, f"seed {seed!r}"):
            reruns = rerun_elsewhere(stored, trials)
        for trial, again in zip(trials, reruns, strict=True):
            with _located(rules, f"seed {trial.setup.seed!r}, {trial.style}"):
                trial.compare(again, "a new process gave other events, as a set's order would")


@contextmanager
def _located(mode: AnyMode, where: str) -> Iterator[None]:
    try:
        yield
    except Nonconformance as failure:
        raise Nonconformance(f"{mode.name} ({where}): {failure}") from failure.__cause__


def _stored_content(mode: AnyMode, folder: Path | None) -> Any:
    with blaming("loading the content"):
        content = load_content(mode, folder)
    with blaming("storing the content and reading it back"):
        plain = Witness().receive("the content", resent(msgspec.to_builtins(content)))
        stored = msgspec.convert(plain, mode.content_type)
    if stored != content:
        raise Nonconformance(f"the content comes back from storage as another: {shown(stored)}")
    return stored


def _drawn_seats(mode: AnyMode, content: Any, seed: str, size: int) -> tuple[Seat, ...]:
    with blaming("bot_loadout"):
        seats, again = (fill_with_bots(mode, content, seed, size=size) for _ in range(2))
    Witness().receive("a bot's loadout", [seat.loadout for seat in seats])
    if seats != again:
        raise Nonconformance("bot_loadout drew another loadout with the same dice")
    return tuple(Seat(f"player-{n}", f"Player {n}", seat.loadout) for n, seat in enumerate(seats))


def _check_loadouts(mode: AnyMode, content: Any, seed: str) -> None:
    with blaming("loadout, asked for the defaults,"):
        default = Witness().receive("the default loadout", mode.loadout(content, None, None))
    with blaming("bot_loadout"):
        drawn = mode.bot_loadout(content, Dice(seed), None)
    requests: list[tuple[Any, int | None]] = [(None, level) for level in NUMBERS]
    requests += [(wish, None) for sound in (default, drawn) for wish in spoiled(sound)]

    fielded: list[Data] = []
    for wish, level in requests:
        asked = f"the wish {shown(wish)} at level {level}"
        with blaming(f"loadout may raise only BadLoadout, but {asked}"):
            try:
                loadout = mode.loadout(content, resent(wish), level)
            except BadLoadout:
                continue
        if loadout not in fielded:
            fielded.append(Witness().receive(f"the loadout for {asked}", loadout))
            with blaming(f"loadout accepted {asked}, but starting a fight with it"):
                _field(mode, content, seed, loadout)


def _field(mode: AnyMode, content: Any, seed: str, loadout: Data) -> None:
    """All that a server does with a loadout that it has accepted."""
    for question in (mode.tier, mode.fielded, mode.traits):
        question(content, loadout)
    seats = fill_with_bots(mode, content, seed, [Seat("player", "Player", loadout)])
    Fight(mode, content, Setup(mode.name, mode.rules_version, seed, seats)).play(Start())
