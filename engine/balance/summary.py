"""One fight between autopilots, reduced to what a balance report counts."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from msgspec import Struct

from fracas.engine.dice import Dice
from fracas.engine.mode import Action, AnyMode, Data, Turn
from fracas.engine.offline import bot_fight, play_out
from fracas.engine.teams import in_teams

Traits: TypeAlias = dict[str, frozenset[str]]


class FightSummary(Struct, frozen=True):
    """`traits` and `places` go by team. There is no `first_mover` if teams open at once."""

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
    openers: set[int] = set()
    actions = rounds = 0

    def counted_autopilot(turn: Turn, dice: Dice) -> Action:
        nonlocal actions, rounds
        if actions == 0:
            sides = map(fight.side_of, fight.prompts)
            openers.update(side // mode.team_size for side in sides if side is not None)
        actions += 1
        rounds = fight.rounds + 1
        return mode.autopilot(content, turn, dice)

    *_, ending = play_out(fight, dict.fromkeys(range(len(loadouts)), counted_autopilot))
    return FightSummary(
        tier=mode.tier(content, loadouts[0]),
        traits=[_traits(mode, content, team) for team in in_teams(loadouts, mode.team_size)],
        places=[min(team) for team in in_teams(ending["places"], mode.team_size)],
        first_mover=openers.pop() if len(openers) == 1 else None,
        actions=actions,
        rounds=rounds,
        fielded=frozenset(name for each in loadouts for name in mode.fielded(content, each)),
    )


def _traits(mode: AnyMode, content: Any, team: Sequence[Data]) -> Traits:
    traits: Traits = {}
    for loadout in team:
        for trait, names in mode.traits(content, loadout).items():
            traits[trait] = traits.get(trait, frozenset()).union(names)
    return traits
