"""Who stands where, at any point of a tournament."""

from bisect import bisect_left

from msgspec import Struct

from fracas.engine.tournament.bracket import Bracket, Format, Match


class Standing(Struct, frozen=True):
    """A win or a bye is a point, and a draw is half of one. `out` is for a knockout.

    `buchholz` sums the points of all opponents, and `sonneborn_berger` weighs each by the result.
    """

    place: int
    seed: int
    points: float
    buchholz: float
    sonneborn_berger: float
    out: bool


def standings(kind: Format, bracket: Bracket) -> list[Standing]:
    """Best first. Only in a knockout can players share a place: by going out in the same round."""
    decided: dict[int, list[Match]] = {seed: [] for seed in range(1, bracket.players + 1)}
    for matches in bracket.rounds:
        for match in matches:
            for seed in match.seeds if match.verdict else ():
                decided[seed].append(match)
    points = {seed: sum(_score(match, seed) for match in own) for seed, own in decided.items()}
    rows = []
    for seed, own in decided.items():
        met = [(points[s], _score(match, seed)) for match in own for s in match.seeds if s != seed]
        buchholz = sum(theirs for theirs, _ in met)
        berger = sum(theirs * score for theirs, score in met)
        out = kind == "knockout" and bool(own) and own[-1].winner != seed
        key = (-points[seed], -buchholz, -berger, seed)
        if kind == "knockout":
            key = (-points[seed], out, out and seed in own[-1].absent, 0)
        rows.append((key, seed, buchholz, berger, out))
    rows.sort()
    keys = [row[0] for row in rows]
    return [
        Standing(bisect_left(keys, key) + 1, seed, points[seed], buchholz, berger, out)
        for key, seed, buchholz, berger, out in rows
    ]


def champion(final_standings: list[Standing]) -> int | None:
    """The winner's seed. There is none if nobody scored, or nobody came to a knockout's final."""
    return next((each.seed for each in final_standings[:1] if each.points and not each.out), None)


def _score(match: Match, seed: int) -> float:
    return 0.5 if match.verdict == "draw" else float(match.winner == seed)
