"""`fracas simulate`: one offline fight between autopilots or scripts."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated
from uuid import uuid4

import typer
from rich.console import Console

from fracas.cli import files
from fracas.cli.fight_log import FighterOption, show_fight
from fracas.cli.lineup import Contender, contenders_for, fielded, fight_between, strategies_for
from fracas.cli.options import (
    AUTOPILOT,
    ContentOption,
    JsonOption,
    Level,
    Loadout,
    ModeArgument,
    ScriptFiles,
    ScriptSeconds,
    StrategyNames,
    scripts_given,
)
from fracas.clients.bots.script import Script
from fracas.clients.results import result_for
from fracas.clients.terminal.text import counted, harmless, ordinal
from fracas.engine import Event, FracasError
from fracas.engine.content import load_content
from fracas.engine.fight import Fight
from fracas.engine.offline import Strategy, play_commands
from fracas.engine.registry import find_mode
from fracas.store import replay as replays


def simulate(
    mode: ModeArgument,
    seed: Annotated[
        str | None, typer.Option(help="Any text; the same seed gives the same fight.")
    ] = None,
    scripts: ScriptFiles = None,
    built_in: StrategyNames = None,
    script_seconds: ScriptSeconds = 5,
    loadout: Loadout = None,
    level: Level = None,
    fighter: FighterOption = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save it as a replay file.")
    ] = None,
    as_json: JsonOption = False,
    content: ContentOption = None,
) -> None:
    """Play one fight between autopilots or scripts, with no server.

    Each --script takes the next side, with the loadout and level. It exits 1 if one errs.

    Example: fracas simulate arena --seed 42
    """
    if seed is None:
        seed = uuid4().hex[:8]
    elif not seed.isprintable():
        raise FracasError(f"the seed must be printable text, not {seed[:40]!r}")
    rules = find_mode(mode)
    catalog = load_content(rules, content)
    given = scripts_given(mode, scripts, built_in)
    if not given and (loadout is not None or level is not None):
        given = [AUTOPILOT]
    contenders = contenders_for(rules, given)
    chosen = fielded(rules, catalog, loadout, level) if contenders else {}
    fight = fight_between(contenders, rules, catalog, seed, chosen)
    if export:
        files.check_writable(export)

    lost_turns: Counter[str] = Counter()
    steps: list[replays.Step] = []

    def warn(contender: Contender, why: str) -> None:
        lost_turns[contender.given] += 1
        typer.echo("\n".join(map(harmless, why.splitlines())), err=True)

    def play(strategies: dict[int, Strategy]) -> Iterator[list[Event]]:
        for command, events in play_commands(fight, strategies):
            steps.append(replays.Step(0, command, events))
            yield events

    with ExitStack() as stack:
        strategies: dict[int, Strategy] = {}
        for team, each in enumerate(contenders):
            script = stack.enter_context(Script(each.file, f"{seed}/{team}")) if each.file else None
            strategies |= strategies_for(
                fight, team, each, script, script_seconds, partial(warn, each)
            )
        show_fight(play(strategies), as_json, fighter)
    if export:
        files.write(export, replays.encode(replays.Header.offline(fight), steps))
    if not as_json:
        _conclude(fight, contenders)
    if lost_turns:
        losses = (f"{name} lost {counted(turns, 'turn')}" for name, turns in lost_turns.items())
        raise FracasError(f"{', and '.join(losses)} to errors")


def _conclude(fight: Fight, contenders: list[Contender]) -> None:
    assert fight.result
    console = Console(soft_wrap=True, highlight=False, markup=False, emoji=False)
    for team, contender in enumerate(contenders):
        _, place, teams = result_for(fight.setup.sides(), fight.result, team * fight.mode.team_size)
        who = contender.name if len(contenders) > 1 else "Your side"
        if teams > 1:
            console.print(f"{who} finishes {ordinal(place)} of {teams}.", style="bold")
    console.print(f"Seed: {fight.setup.seed}", style="dim")
