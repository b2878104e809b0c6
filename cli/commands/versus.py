"""`fracas versus`: scripts against each other, over many seeds and from each seat."""

import json
from typing import Annotated

import msgspec
import typer
from rich.console import Console

from fracas.cli.lineup import contenders_for, fielded
from fracas.cli.options import ContentOption, Level, Loadout, ModeArgument, ScriptSeconds
from fracas.cli.series import Fights, Series, Workers
from fracas.engine import FracasError
from fracas.engine.content import load_content
from fracas.engine.registry import find_mode

SCRIPT_SECONDS = 5


def versus(
    mode: ModeArgument,
    scripts: Annotated[
        list[str],
        typer.Argument(
            metavar="SCRIPT...",
            help="Two or more Python files, or built-in strategies such as autopilot and random.",
        ),
    ],
    fights: Fights = 200,
    seed: Series = "1",
    script_seconds: ScriptSeconds = SCRIPT_SECONDS,
    loadout: Loadout = None,
    level: Level = None,
    content: ContentOption = None,
    workers: Workers = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Play scripts against each other with no server, and report which wins more.

    Each seed is played once from each seat, so the fights are rounded up to whole seeds.

    Example: fracas versus arena autopilot random --fights 100
    """
    from fracas.cli.versus.match import Match, play_match
    from fracas.cli.versus.report import report_on, show

    rules = find_mode(mode)
    if len(scripts) < 2:
        raise FracasError("give two scripts or more; the built-in bot is called autopilot")
    contenders = contenders_for(rules, scripts)
    catalog = load_content(rules, content)
    chosen = fielded(rules, catalog, loadout, level)
    seeds = -(-fights // len(contenders))
    match = Match(mode, catalog, contenders, chosen, script_seconds, seed, seeds)

    repeated = {"--loadout": loadout, "--level": level, "--content": content}
    options = [f"{flag}={value}" for flag, value in repeated.items() if value is not None]
    if script_seconds != SCRIPT_SECONDS:
        options.append(f"--script-seconds={script_seconds}")
    report = report_on(match, play_match(match, workers), options)
    if as_json:
        print(json.dumps(msgspec.to_builtins(report)))
    else:
        show(report, len(contenders) * rules.team_size < rules.max_players, Console())
