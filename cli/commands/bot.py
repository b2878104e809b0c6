"""`fracas bot`: play on a server with a script, or with a strategy that Fracas ships."""

import asyncio
import itertools
from contextlib import nullcontext
from typing import Annotated

import typer

from fracas.cli.options import (
    RANDOM,
    Level,
    Loadout,
    ModeArgument,
    Name,
    ScriptFile,
    ScriptSeconds,
    StrategyName,
    Token,
    Url,
    VersusOption,
    parse_loadout,
    script_for,
)
from fracas.clients import LiveFight, connect
from fracas.clients.bots.play import at_random, autopilot_for, play, scripted
from fracas.clients.bots.script import Script
from fracas.clients.results import result_for
from fracas.clients.sdk.client import DEFAULT_URL
from fracas.clients.terminal.drawings import resolve_loadout
from fracas.engine.registry import find_mode


def bot(
    mode: ModeArgument,
    script: ScriptFile = None,
    strategy: StrategyName = None,
    script_seconds: ScriptSeconds = 5,
    fights: Annotated[int, typer.Option(min=0, help="How many to play; 0 plays on for ever.")] = 1,
    versus: VersusOption = "players",
    url: Url = DEFAULT_URL,
    name: Name = None,
    token: Token = None,
    loadout: Loadout = None,
    level: Level = None,
) -> None:
    """Play with a built-in strategy or your own script, which runs on this machine.

    Example: fracas bot arena --versus bots --fights 3
    """
    script = script_for(mode, script, strategy)
    requested = parse_loadout(loadout)
    if not script and strategy != RANDOM:
        find_mode(mode)

    async def run(loaded: Script | None) -> None:
        async with connect(url, name=name, token=token) as client:
            fielded = resolve_loadout(requested, mode, await client.catalog(mode))
            unfinished = [o.fight for o in client.welcome.fights if o.mode == mode and not o.ended]
            for _ in range(fights) if fights else itertools.count():
                if unfinished:
                    fight = await client.watch(unfinished.pop())
                else:
                    await client.queue(mode, fielded, level=level, versus=versus)
                    _note(f"Waiting for a fight in {mode}…")
                    fight = await client.matched()
                _note(f"Fighting: fracas watch {fight.id}")
                if loaded:
                    await play(fight, scripted(loaded, script_seconds), _note)
                elif strategy == RANDOM:
                    await play(fight, at_random, _note)
                else:
                    await play(fight, await autopilot_for(fight), _note)
                print(fight.id, await _outcome(fight), flush=True)

    # The script is stopped first on the way out, which frees any thread that waits for it.
    with asyncio.Runner() as runner, Script(script) if script else nullcontext() as loaded:
        runner.run(run(loaded))


async def _outcome(fight: LiveFight) -> str:
    result = await fight.finished()
    assert fight.side is not None
    word, place, teams = result_for(fight.scene.sides, result, fight.side)
    return f"placed {place} of {teams}" if word == "placed" else word


def _note(text: str) -> None:
    typer.echo(text, err=True)
