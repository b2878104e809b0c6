"""`fracas simulate`: one offline fight between autopilots."""

import json
from typing import Annotated
from uuid import uuid4

import typer
from rich.console import Console

from fracas.cli.options import ContentOption, JsonOption, ModeArgument
from fracas.clients.terminal.narration import narrate
from fracas.engine import FracasError
from fracas.engine.content import load_content
from fracas.engine.offline import bot_fight, play_out
from fracas.engine.registry import find_mode


def simulate(
    mode: ModeArgument,
    seed: Annotated[
        str | None, typer.Option(help="Any text; the same seed gives the same fight.")
    ] = None,
    as_json: JsonOption = False,
    content: ContentOption = None,
) -> None:
    """Play one fight between autopilots, with no server.

    Example: fracas simulate arena --seed 42
    """
    if seed is None:
        seed = uuid4().hex[:8]
    elif not seed.isprintable():
        raise FracasError(f"the seed must be printable text, not {seed[:40]!r}")
    rules = find_mode(mode)
    events = play_out(bot_fight(rules, load_content(rules, content), seed))
    if as_json:
        for event in events:
            print(json.dumps(event, separators=(",", ":")))
        return
    console = Console(soft_wrap=True, highlight=False, markup=False, emoji=False)
    for line in narrate(events):
        console.print(line)
    console.print(f"Seed: {seed}", style="dim")
