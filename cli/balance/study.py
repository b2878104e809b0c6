"""Playing a balance report's fights."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from fracas.cli.pool import naming_the_seed, run_series
from fracas.engine.balance.summary import seed_of, summarize_fight
from fracas.engine.balance.tally import Study
from fracas.engine.registry import find_mode


def run_study(
    mode: str, contents: list[Any], series: str, fights: int, workers: int | None
) -> Study:
    study, *others = run_series(partial(_play, mode, contents, series), fights, workers)
    for other in others:
        study.merge(other)
    return study


def _play(mode: str, contents: list[Any], series: str, numbers: Iterator[int]) -> Study:
    rules, study = find_mode(mode), Study(len(contents))
    for number in numbers:
        seed = seed_of(series, number)
        with naming_the_seed(mode, seed):
            study.add(number, [summarize_fight(rules, content, seed) for content in contents])
    return study
