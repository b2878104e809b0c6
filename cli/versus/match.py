"""Playing every seed once for each contender, with the seats moved on by one each time."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple, Self

from msgspec import Struct, field

from fracas.cli.lineup import Contender, fight_between, strategies_for
from fracas.cli.pool import naming_the_seed, run_series
from fracas.clients.bots.script import Script
from fracas.engine import Data
from fracas.engine.balance.summary import seed_of
from fracas.engine.balance.sums import WHOLE, Record
from fracas.engine.offline import Strategy, play_out
from fracas.engine.registry import find_mode


class Match(Struct, frozen=True):
    mode: str
    content: Any
    contenders: list[Contender]
    loadout: Data
    script_seconds: float
    series: str
    seeds: int


class FightKey(NamedTuple):
    """A seed's number, and which contender has the first seat."""

    number: int
    first: int

    def seating(self, contenders: int) -> list[int]:
        return [(self.first + team) % contenders for team in range(contenders)]


class Score(Struct):
    """One contender's sums. A seed's fights share their dice, so they are one observation."""

    wins: Record = field(default_factory=Record)
    ahead: Record = field(default_factory=Record)
    errors: int = 0
    slowest: float | None = None
    first_error: tuple[FightKey, str] | None = None
    first_loss: FightKey | None = None

    def note_error(self, key: FightKey, why: str) -> None:
        self.errors += 1
        self.first_error = self.first_error or (key, why)

    def merge(self, other: Self) -> None:
        self.wins.merge(other.wins)
        self.ahead.merge(other.ahead)
        self.errors += other.errors
        self.slowest = max(filter(None, [self.slowest, other.slowest]), default=None)
        self.first_error = min(filter(None, [self.first_error, other.first_error]), default=None)
        self.first_loss = min(filter(None, [self.first_loss, other.first_loss]), default=None)


def play_match(match: Match, workers: int | None) -> list[Score]:
    scores, *others = run_series(partial(_play, match), match.seeds, workers, len(match.contenders))
    for other in others:
        for ours, theirs in zip(scores, other, strict=True):
            ours.merge(theirs)
    return scores


def _play(match: Match, numbers: Iterator[int]) -> list[Score]:
    count = len(match.contenders)
    scores = [Score() for _ in range(count)]
    with ExitStack() as stack:
        scripts = [
            stack.enter_context(Script(each.file, quiet=True)) if each.file else None
            for each in match.contenders
        ]
        for number in numbers:
            won, ahead = [0] * count, [0] * count
            for key in (FightKey(number, first) for first in range(count)):
                places, winner = _fight(match, key, scripts, scores)
                best = [index for index, place in places.items() if place == min(places.values())]
                for index, score in enumerate(scores):
                    won[index] += index == winner
                    ahead[index] += best == [index]
                    if index not in best:
                        score.first_loss = score.first_loss or key
            for index, score in enumerate(scores):
                score.wins.add(WHOLE * won[index] // count, WHOLE)
                score.ahead.add(WHOLE * ahead[index] // count, WHOLE)
    for score, script in zip(scores, scripts, strict=True):
        score.slowest = script.slowest if script else None
    return scores


def _fight(
    match: Match, key: FightKey, scripts: list[Script | None], scores: list[Score]
) -> tuple[dict[int, int], int | None]:
    """Each contender's place, and the one that won, if any did."""
    mode, seed = find_mode(match.mode), seed_of(match.series, key.number)
    seating = key.seating(len(scripts))
    with naming_the_seed(match.mode, seed):
        seated = [match.contenders[index] for index in seating]
        fight = fight_between(seated, mode, match.content, seed, match.loadout)
        strategies: dict[int, Strategy] = {}
        for team, index in enumerate(seating):
            if script := scripts[index]:
                script.reload(f"{seed}/{team}")
            warn = partial(scores[index].note_error, key)
            strategies |= strategies_for(
                fight, team, seated[team], script, match.script_seconds, warn
            )
        *_, ended = play_out(fight, strategies)
    by_side = {team * mode.team_size: index for team, index in enumerate(seating)}
    places = {index: ended["places"][side] for side, index in by_side.items()}
    return places, by_side.get(ended["winner"])
