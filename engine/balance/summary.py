"""One fight between autopilots, reduced to what a balance report counts."""

from typing import Any, TypeAlias

from msgspec import Struct

from fracas.engine.dice import Dice
from fracas.engine.errors import FracasError
from fracas.engine.mode import Action, AnyMode, Turn
from fracas.engine.offline import bot_fight, play_out

MAX_ACTIONS = 200_000

Traits: TypeAlias = dict[str, frozenset[str]]


class FightSummary(Struct, frozen=True):
    """`traits` and `places` go by side. There is no `first_mover` if sides open at once."""

    tier: str
    traits: list[Traits]
    places: list[int]
    first_mover: int | None
    actions: int
    rounds: int
    fielded: frozenset[str] = frozenset()


def seed_of(series: str, number: int) -> str:
    return f"{series}-{number}"


def summarize_fight(mode: AnyMode, content: Any, seed: str) -> FightSummary:
    """Play the fight that `fracas simulate` shows for this seed."""
    fight = bot_fight(mode, content, seed)
    loadouts = [seat.loadout for seat in fight.setup.seats]
    openers: set[int | None] = set()
    actions = rounds = 0

    def counted_autopilot(turn: Turn, dice: Dice) -> Action:
        nonlocal actions, rounds
        if actions == 0:
            openers.update(map(fight.side_of, fight.prompts))
        elif actions == MAX_ACTIONS:
            raise FracasError(f"it has not ended after {MAX_ACTIONS:,} actions")
        actions += 1
        rounds = fight.rounds + 1
        return mode.autopilot(content, turn, dice)

    *_, ending = play_out(fight, dict.fromkeys(range(len(loadouts)), counted_autopilot))
    return FightSummary(
        tier=mode.tier(content, loadouts[0]),
        traits=[
            {trait: frozenset(names) for trait, names in mode.traits(content, each).items()}
            for each in loadouts
        ],
        places=ending["places"],
        first_mover=openers.pop() if len(openers) == 1 else None,
        actions=actions,
        rounds=rounds,
        fielded=frozenset(name for each in loadouts for name in mode.fielded(content, each)),
    )
