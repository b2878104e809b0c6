"""`fracas bot`: play on a server with a script, or with a strategy that Fracas ships."""

import asyncio
import itertools
from collections.abc import AsyncIterator
from contextlib import nullcontext
from typing import Annotated

import typer

from fracas.cli.options import (
    AUTOPILOT,
    RANDOM,
    Level,
    Loadout,
    ModeArgument,
    Name,
    ScriptFiles,
    ScriptSeconds,
    StrategyNames,
    Token,
    TournamentOption,
    Url,
    VersusOption,
    parse_loadout,
    script_file,
    scripts_given,
)
from fracas.clients import Client, FracasError, LiveFight, connect
from fracas.clients.bots.play import at_random, autopilot_for, play, scripted
from fracas.clients.bots.script import Script
from fracas.clients.results import result_for
from fracas.clients.sdk.client import DEFAULT_URL
from fracas.clients.terminal.drawings import resolve_loadout
from fracas.engine.registry import find_mode


def bot(
    mode: ModeArgument,
    scripts: ScriptFiles = None,
    strategies: StrategyNames = None,
    script_seconds: ScriptSeconds = 5,
    fights: Annotated[int, typer.Option(min=0, help="How many to play; 0 plays on for ever.")] = 1,
    versus: VersusOption = "players",
    tournament: TournamentOption = None,
    url: Url = DEFAULT_URL,
    name: Name = None,
    token: Token = None,
    loadout: Loadout = None,
    level: Level = None,
) -> None:
    """Play with a built-in strategy or your own script, which runs on this machine.

    Example: fracas bot arena --versus bots --fights 3
    """
    strategy, *others = scripts_given(mode, scripts, strategies) or [AUTOPILOT]
    if others:
        raise FracasError("a bot plays one script: to compare several, use `fracas versus`")
    script = script_file(mode, strategy)
    requested = parse_loadout(loadout)
    if not script and strategy != RANDOM:
        find_mode(mode)

    if tournament and versus == "bots":
        raise FracasError("in a --tournament, the server chooses your rivals")

    async def own_fights(client: Client) -> AsyncIterator[LiveFight]:
        fielded = resolve_loadout(requested, mode, await client.catalog(mode))
        if tournament:
            await _enter(client, tournament, mode, fielded, level)
            async for fight in client.tournament_fights(tournament):
                yield fight
            return
        unfinished = [o.fight for o in client.welcome.fights if o.mode == mode and not o.ended]
        for _ in range(fights) if fights else itertools.count():
            if unfinished:
                yield await client.watch(unfinished.pop())
            else:
                await client.queue(mode, fielded, level=level, versus=versus)
                _note(f"Waiting for a fight in {mode}…")
                yield await client.matched()

    async def run(loaded: Script | None) -> None:
        async with connect(url, name=name, token=token) as client:
            async for fight in own_fights(client):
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


async def _enter(
    client: Client, tournament: str, mode: str, loadout: object, level: int | None
) -> None:
    """A bot that returns to a tournament under way has already entered."""
    found = await client.tournament(tournament)
    if found.mode != mode:
        raise FracasError(f"that tournament's mode is {found.mode}")
    if found.state == "open" or all(row.player != client.welcome.player for row in found.standings):
        await client.enter(tournament, loadout, level=level)
    _note(f"Waiting for the tournament's fights: fracas tournaments {tournament}")


async def _outcome(fight: LiveFight) -> str:
    result = await fight.finished()
    assert fight.side is not None
    word, place, teams = result_for(fight.scene.sides, result, fight.side)
    return f"placed {place} of {teams}" if word == "placed" else word


def _note(text: str) -> None:
    typer.echo(text, err=True)
