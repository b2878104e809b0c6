"""`fracas simulate`: one offline fight between autopilots, or against a script."""

import json
from contextlib import ExitStack
from functools import partial
from typing import Annotated
from uuid import uuid4

import msgspec
import typer
from rich.console import Console

from fracas.cli.options import (
    AUTOPILOT,
    RANDOM,
    ContentOption,
    JsonOption,
    Level,
    Loadout,
    ModeArgument,
    ScriptFile,
    ScriptSeconds,
    StrategyName,
    parse_loadout,
    script_for,
)
from fracas.clients.bots.play import offline
from fracas.clients.bots.script import Script
from fracas.clients.terminal.drawings import resolve_loadout
from fracas.clients.terminal.narration import narrate
from fracas.clients.terminal.text import ordinal
from fracas.engine import FracasError
from fracas.engine.commands import Seat
from fracas.engine.content import load_content
from fracas.engine.offline import Strategy, bot_fight, play_out
from fracas.engine.registry import find_mode


def simulate(
    mode: ModeArgument,
    seed: Annotated[
        str | None, typer.Option(help="Any text; the same seed gives the same fight.")
    ] = None,
    script: ScriptFile = None,
    strategy: StrategyName = None,
    script_seconds: ScriptSeconds = 5,
    loadout: Loadout = None,
    level: Level = None,
    as_json: JsonOption = False,
    content: ContentOption = None,
) -> None:
    """Play one fight between autopilots, with no server.

    A script, strategy, loadout or level is the first side's.

    Example: fracas simulate arena --seed 42
    """
    if seed is None:
        seed = uuid4().hex[:8]
    elif not seed.isprintable():
        raise FracasError(f"the seed must be printable text, not {seed[:40]!r}")
    rules = find_mode(mode)
    catalog = load_content(rules, content)
    script = script_for(mode, script, strategy)
    seats = []
    if script or strategy or loadout is not None or level is not None:
        requested = resolve_loadout(parse_loadout(loadout), mode, msgspec.to_builtins(catalog))
        fielded = rules.loadout(catalog, requested, level)
        seats.append(
            Seat(None, script.stem if script else strategy or AUTOPILOT, fielded, bot=True)
        )
    fight = bot_fight(rules, catalog, seed, seats)

    with ExitStack() as stack:
        strategies: dict[int, Strategy] = {}
        if script:
            loaded = stack.enter_context(Script(script))
            warn = partial(typer.echo, err=True)
            strategies[0] = offline(loaded, fight.game, script_seconds, warn)
        elif strategy == RANDOM:
            strategies[0] = lambda turn, dice: dice.choice(turn.legal)
        events = play_out(fight, strategies)
        if as_json:
            for event in events:
                print(json.dumps(event, separators=(",", ":")))
            return
        console = Console(soft_wrap=True, highlight=False, markup=False, emoji=False)
        for line in narrate(events):
            console.print(line)
    if seats and fight.result:
        places = fight.result["places"]
        console.print(f"Your side finishes {ordinal(places[0])} of {len(places)}.", style="bold")
    console.print(f"Seed: {seed}", style="dim")
