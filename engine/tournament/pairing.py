"""Who meets whom in the next round. A pairing lists seeds by side, and a bye has only one."""

from collections import Counter
from collections.abc import Mapping, Set
from itertools import permutations, takewhile

from fracas.engine.tournament.bracket import Bracket
from fracas.engine.tournament.standings import standings

BYE = 0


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
    """Like scores meet, and the lowest gets the bye.

    No pair or bye is repeated while the rounds are at most half as many as the players.
    """
    points = {row.seed: row.points for row in standings("swiss", bracket) if row.seed not in gone}
    line = [BYE] * (len(points) % 2) + sorted(points, key=lambda seed: (-points[seed], seed))
    played = [match.seeds for matches in bracket.rounds for match in matches]
    met = {pair for seeds in played for pair in permutations([*seeds, BYE][:2])}
    rank = {seed: index for index, seed in enumerate(line)}
    partner: dict[int, int] = {}

    def make_room(seed: int, swaps: int, moved: Set[int]) -> bool:
        """Pair a player by breaking up so many pairs: the lowest first, and the bye last."""
        for rival in sorted(line, key=lambda each: (partner.get(each) == BYE, -rank[each])):
            if rival in moved or (seed, rival) in met:
                continue
            other = partner.get(rival)
            if other is None or (swaps and make_room(other, swaps - 1, moved | {rival, other})):
                partner[seed], partner[rival] = rival, seed
                return True
        return False

    while free := [seed for seed in line if seed not in partner]:
        first, rivals = free[0], _rivals(free, points)
        new = [rival for rival in rivals if (first, rival) not in met]
        if new or not any(make_room(first, swaps, {first}) for swaps in (1, 2)):
            rival = (new or rivals)[0]
            partner[first], partner[rival] = rival, first
    pairs = [
        (seed, partner[seed]) for seed in line if seed != BYE and rank[seed] < rank[partner[seed]]
    ]
    # Whoever has had the first side less often gets it.
    firsts = Counter(seeds[0] for seeds in played if len(seeds) == 2)
    bye = [[partner[BYE]]] if BYE in partner else []
    return [sorted(pair, key=firsts.__getitem__) for pair in pairs] + bye


def _rivals(line: list[int], points: Mapping[int, float]) -> list[int]:
    """For the top of a line, best first: the top half of a score group meets its bottom half."""
    if line[0] == BYE:
        return line[:0:-1]
    group = list(takewhile(lambda seed: points[seed] == points[line[0]], line))
    middle = max(1, len(group) // 2)
    return [*group[middle:], *group[middle - 1 : 0 : -1], *line[len(group) :]]
