"""Moving a tournament on: judging matches by their fights' results, and beginning rounds."""

from collections.abc import Callable, Mapping, Set

from msgspec.structs import replace

from fracas.engine.mode import Event
from fracas.engine.tournament.bracket import Bracket, Match, Plan
from fracas.engine.tournament.pairing import pair_knockout, pair_swiss


def advance(
    plan: Plan,
    bracket: Bracket,
    results: Mapping[str, Event | None],
    gone: Set[int],
    new_fight_id: Callable[[], str],
) -> Bracket:
    """Apply each `fight_ended` that is waited for, and go on until a fight is needed, or the end.

    Those who are `gone` are given no more fights. A result of None is for a fight that was never
    opened, because one of its players went before it was due.
    """

    def with_fight(match: Match) -> Match:
        absent = [seed for seed in match.seeds if seed in gone]
        if absent or len(match.seeds) < 2:
            return _walkover(match, absent, absent)
        return replace(match, fights=[*match.fights, new_fight_id()])

    def judged(match: Match) -> Match:
        if match.verdict or match.fights[-1] not in results:
            return match
        if (result := results[match.fights[-1]]) is None:
            return with_fight(replace(match, fights=match.fights[:-1]))
        return _decided(plan, match, result) or with_fight(match)

    if bracket.rounds:
        latest = [judged(match) for match in bracket.rounds[-1]]
        bracket = replace(bracket, rounds=[*bracket.rounds[:-1], latest])
    while not bracket.pending and len(bracket.rounds) < plan.rounds_for(bracket.players):
        if plan.format == "knockout":
            pairs = pair_knockout(bracket)
        elif bracket.players - len(gone) >= 2:
            pairs = pair_swiss(bracket, gone)
        else:
            break
        begun = [with_fight(Match(seeds, [], None, None, [])) for seeds in pairs]
        bracket = replace(bracket, rounds=[*bracket.rounds, begun])
    return bracket


def _decided(plan: Plan, match: Match, result: Event) -> Match | None:
    """None if the match is to be played again."""
    seated = match.seated
    # A no-show loses even if the autopilot has won for it.
    if absent := [seated[side] for side in result.get("absent", ())]:
        return _walkover(match, absent, absent + [seated[side] for side in result["forfeited"]])
    if result["winner"] is not None:
        return replace(match, verdict="won", winner=seated[result["winner"]])
    knockout = plan.format == "knockout"
    if len(match.fights) <= plan.replays and (knockout or result["reason"] == "aborted"):
        return None
    if knockout:
        return replace(match, verdict="seed", winner=min(match.seeds))
    return replace(match, verdict="draw")


def _walkover(match: Match, absent: list[int], losers: list[int]) -> Match:
    winner = next((seed for seed in match.seeds if seed not in losers), None)
    verdict = "no_show" if len(match.seeds) == 2 else "bye"
    return replace(match, verdict=verdict, winner=winner, absent=absent)
