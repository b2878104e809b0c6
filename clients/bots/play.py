"""Playing a fight with a strategy: the mode's autopilot, chance or a user's script."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeAlias

import msgspec

from fracas.clients.bots.script import Script, ScriptFailed
from fracas.clients.sdk.errors import ServerError
from fracas.clients.sdk.fight import LiveFight, Prompt
from fracas.engine import Action, Dice, FracasError, Game, IllegalAction, Turn
from fracas.engine.offline import Strategy
from fracas.engine.registry import find_mode

Chooser: TypeAlias = Callable[[Prompt], Awaitable[Action]]

# The share of a prompt's time that a script gets; the rest is for the network.
SCRIPT_SHARE = 0.8
LEAST_SCRIPT_SECONDS = 0.5


async def at_random(prompt: Prompt) -> Action:
    return random.choice(prompt.legal)


async def autopilot_for(fight: LiveFight) -> Chooser:
    """The mode's autopilot, on the content that this fight began with."""
    mode = find_mode(fight.scene.mode)
    try:
        content = msgspec.convert(await fight.catalog(), mode.content_type)
    except msgspec.ValidationError as error:
        raise FracasError(f"the server runs another version of {mode.name}: {error}") from None
    dice = Dice(f"{fight.id}/{fight.side}")

    async def choose(prompt: Prompt) -> Action:
        return mode.autopilot(content, prompt.turn, dice)

    return choose


def scripted(script: Script, most_seconds: float) -> Chooser:
    async def choose(prompt: Prompt) -> Action:
        left = max(prompt.ms_left / 1000 * SCRIPT_SHARE, LEAST_SCRIPT_SECONDS)
        return await asyncio.to_thread(script.choose, prompt.turn, min(left, most_seconds))

    return choose


def offline(script: Script, game: Game, seconds: float, warn: Callable[[str], None]) -> Strategy:
    """The script as a strategy for `play_out`. It loses a turn for the same faults as online."""

    def choose(turn: Turn, dice: Dice) -> Action:
        try:
            action = script.choose(turn, seconds)
            game.validate(turn.fighter, action)
            return action
        except ScriptFailed as failure:
            why = str(failure)
        except IllegalAction as refusal:
            why = f"{action!r:.200} was refused: {refusal}"
        warn(f"{turn.fighter} loses its turn: {why}")
        return turn.legal[0]

    return choose


async def play(fight: LiveFight, choose: Chooser, warn: Callable[[str], None]) -> None:
    """Answer every prompt. If the strategy fails, play the first legal action instead."""
    async for prompt in fight.prompts():
        try:
            action = await choose(prompt)
            if not await prompt.act(action):
                warn(f"{prompt.fighter} was too late")
            continue
        except ScriptFailed as failure:
            why = str(failure)
        except ServerError as refusal:
            if refusal.code not in ("illegal", "bad_message"):
                raise
            why = f"{action!r:.200} was refused: {refusal}"
        warn(f"{prompt.fighter} loses its turn: {why}")
        await prompt.act(prompt.legal[0])
