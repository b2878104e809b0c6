"""One fight between autopilots, reduced to what a balance report counts."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from msgspec import Struct

from fracas.engine.mode import AnyMode, Data
from fracas.engine.offline import bot_fight, play_commands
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
    commands = play_commands(fight)
    next(commands)
    sides = map(fight.side_of, fight.prompts)
    openers = {side // mode.team_size for side in sides if side is not None}
    actions, rounds, this_round = 0, 0, fight.rounds + 1
    for _ in commands:
        actions += 1
        rounds, this_round = this_round, fight.rounds + 1
    assert fight.result
    return FightSummary(
        tier=mode.tier(content, loadouts[0]),
        traits=[_traits(mode, content, team) for team in in_teams(loadouts, mode.team_size)],
        places=[min(team) for team in in_teams(fight.result["places"], mode.team_size)],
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
