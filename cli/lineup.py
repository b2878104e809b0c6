"""Who plays an offline fight. Each contender takes a team, in order, and bots take the rest."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from fracas.cli.options import RANDOM, parse_loadout, script_file
from fracas.clients.bots.play import offline
from fracas.clients.bots.script import Script
from fracas.clients.sdk.errors import printable
from fracas.clients.terminal.drawings import resolve_loadout
from fracas.engine import Data, FracasError
from fracas.engine.commands import Seat
from fracas.engine.fight import Fight
from fracas.engine.mode import AnyMode
from fracas.engine.offline import Strategy, bot_fight


class Contender(msgspec.Struct, frozen=True):
    """A script, or a built-in strategy. `given` is how the command line named it."""

    given: str
    name: str
    file: Path | None


def contenders_for(mode: AnyMode, given: Sequence[str]) -> list[Contender]:
    """Each is a built-in strategy's name, or else a file."""
    teams = mode.max_players // mode.team_size
    if len(given) > teams:
        kind = "side" if mode.team_size == 1 else "team"
        raise FracasError(f"each script takes a {kind}, and {mode.name} has only {teams}")
    stems = [printable(Path(each).stem) for each in given]
    return [
        Contender(
            each,
            stem if stems.count(stem) == 1 else f"{stem} {number}",
            script_file(mode.name, each),
        )
        for number, (each, stem) in enumerate(zip(given, stems, strict=True), 1)
    ]


def fielded(mode: AnyMode, content: Any, loadout: str | None, level: int | None) -> Data:
    """The loadout that `--loadout` and `--level` ask for."""
    wish = resolve_loadout(parse_loadout(loadout), mode.name, msgspec.to_builtins(content))
    return mode.loadout(content, wish, level)


def fight_between(
    contenders: Sequence[Contender], mode: AnyMode, content: Any, seed: str, loadout: Data
) -> Fight:
    seats = [
        Seat(None, each.name if mode.team_size == 1 else f"{each.name} #{member}", loadout, True)
        for each in contenders
        for member in range(1, mode.team_size + 1)
    ]
    return bot_fight(mode, content, seed, seats)


def strategies_for(
    fight: Fight,
    team: int,
    contender: Contender,
    script: Script | None,
    seconds: float,
    warn: Callable[[str], None],
) -> dict[int, Strategy]:
    """By side, for one contender's team. `script` is its file, loaded."""
    size = fight.mode.team_size
    sides = range(team * size, (team + 1) * size)
    if script:
        return dict.fromkeys(sides, offline(script, fight.game, seconds, warn))
    if contender.given == RANDOM:
        return dict.fromkeys(sides, lambda turn, dice: dice.choice(turn.legal))
    return {}
