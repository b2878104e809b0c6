"""Who meets whom in the next round. A pairing lists seeds by side, and a bye has only one."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from itertools import count, takewhile

from fracas.engine.tournament.bracket import Bracket
from fracas.engine.tournament.standings import standings

BYE = 0
MAX_DEAD_ENDS = 500


def pair_knockout(bracket: Bracket) -> list[list[int]]:
    """The best seeds get the byes, and meet as late as they can."""
    if bracket.rounds:
        line = [match.winner or BYE for match in bracket.rounds[-1]]
    else:
        line = [1]
        while len(line) < bracket.players:
            line = [each for seed in line for each in (seed, 2 * len(line) + 1 - seed)]
    pairs = zip(line[::2], line[1::2], strict=True)
    return [[seed for seed in pair if BYE < seed <= bracket.players] for pair in pairs]


def pair_swiss(bracket: Bracket, gone: Set[int]) -> list[list[int]]:
    """Like scores meet, and the lowest gets the bye. Nobody has either twice if a way is found."""
    points = {row.seed: row.points for row in standings("swiss", bracket) if row.seed not in gone}
    ranked = sorted(points, key=lambda seed: (-points[seed], seed))
    played = [match.seeds for matches in bracket.rounds for match in matches]
    met = {frozenset([*seeds, BYE][:2]) for seeds in played}
    line = (BYE,) * (len(ranked) % 2) + tuple(ranked)
    searches = (_search(line, points, met, repeats, set()) for repeats in count())
    pairs = next(found for found in searches if found is not None)
    firsts = Counter(seeds[0] for seeds in played if len(seeds) == 2)
    # Whoever has had the first side less often gets it.
    fights = [sorted(pair, key=firsts.__getitem__) for pair in pairs if BYE not in pair]
    return fights + [[seed] for first, seed in pairs if first == BYE]


def _search(
    line: tuple[int, ...],
    points: Mapping[int, float],
    met: Set[frozenset[int]],
    repeats: int,
    dead_ends: set[tuple[tuple[int, ...], int]],
) -> list[tuple[int, int]] | None:
    """Pair off a line from its top, with at most so many `repeats` of pairs that have `met`."""
    if not line:
        return []
    if (line, repeats) in dead_ends:
        return None
    first = line[0]
    for repeated in range(2 if repeats else 1):
        for rival in _rivals(line, points):
            if len(dead_ends) >= MAX_DEAD_ENDS:
                return None
            if (frozenset((first, rival)) in met) == repeated:
                rest = tuple(seed for seed in line[1:] if seed != rival)
                if (pairs := _search(rest, points, met, repeats - repeated, dead_ends)) is not None:
                    return [(first, rival), *pairs]
    dead_ends.add((line, repeats))
    return None


def _rivals(line: tuple[int, ...], points: Mapping[int, float]) -> Iterator[int]:
    """For the top of a line, best first: the top half of a score group meets its bottom half."""
    if line[0] == BYE:
        yield from line[:0:-1]
        return
    group = list(takewhile(lambda seed: points[seed] == points[line[0]], line))
    middle = max(1, len(group) // 2)
    yield from (*group[middle:], *group[middle - 1 : 0 : -1], *line[len(group) :])
