"""The check that a mode's events do not change while its `rules_version` stays the same.

A recording holds some fights' content and commands, as the journal does. So new content, bots and
autopilots pass, and what fails is what would keep a server from carrying a live fight on.
"""

import gzip
import warnings
from itertools import cycle
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from fracas.engine.commands import Command, Setup
from fracas.engine.conformance.data_checks import Nonconformance, attributed_to, shown
from fracas.engine.conformance.playthrough import Playthrough, Style, rerun
from fracas.engine.content import load_content
from fracas.engine.mode import AnyMode, Event
from fracas.engine.offline import fill_with_bots
from fracas.engine.registry import find_mode, installed_versions

MAX_ACTIONS = 50_000


class _RecordedFight(Struct):
    setup: Setup
    commands: list[Command]
    checksums: list[int]


class _Recording(Struct):
    content: Any
    fights: list[_RecordedFight]


def check_rules_version(mode: str | AnyMode, folder: str | Path, *, fights: int = 20) -> None:
    """Raise `Nonconformance` if the fights recorded in `folder` now give other events.

    `mode` is an instance, or an installed name, which stands for each of its installed versions.
    For a version that has no recording yet, so many `fights` are played and saved.
    """
    if fights < 1:
        raise ValueError("the check needs one fight at least")
    if isinstance(mode, str):
        name = find_mode(mode).name
        versions = [each for each in installed_versions().values() if each.name == name]
    else:
        versions = [mode]
    for rules in versions:
        file = Path(folder, f"{rules.name}.v{rules.rules_version}.json.gz")
        if not file.exists():
            recording = msgspec.json.encode(_record(rules, fights))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(gzip.compress(recording, mtime=0))
            warnings.warn(f"recorded {file}: keep it with the source", stacklevel=2)
        try:
            with attributed_to(f"playing {file} again"):
                packed = gzip.decompress(file.read_bytes())
                _compare(rules, msgspec.json.decode(packed, type=_Recording))
        except Nonconformance as failure:
            raise Nonconformance(
                f"{rules.name} has changed, but its rules_version is still {rules.rules_version}:"
                f" {failure}. Raise rules_version or, if it was never deployed, delete {file}"
            ) from failure.__cause__


def _record(mode: AnyMode, fights: int) -> _Recording:
    content, recorded = load_content(mode), []
    sizes = cycle((mode.max_players, mode.min_players))
    for number, style, size in zip(range(fights), cycle(Style), sizes):
        seed = f"recording-{number}"
        bots = fill_with_bots(mode, content, seed, size=size)
        # The first event format is fixed, so a later Fracas adds nothing to these events.
        setup = replace(Setup.new(mode, seed, bots, number % 3 == 2), event_format=1)
        played = Playthrough(mode, content, setup, style)
        played.play(MAX_ACTIONS)
        recorded.append(_RecordedFight(setup, played.commands, list(map(_checksum, played.events))))
    return _Recording(content, recorded)


def _compare(mode: AnyMode, recording: _Recording) -> None:
    content = msgspec.convert(recording.content, mode.content_type, str_keys=True)
    for fight in recording.fights:
        for step, events in enumerate(rerun(mode, content, fight.setup, fight.commands)):
            if _checksum(events) != fight.checksums[step]:
                raise Nonconformance(
                    f"with seed {fight.setup.seed!r}, step {step} now gives {shown(events)}"
                )


def _checksum(events: list[Event]) -> int:
    return crc32(msgspec.json.encode(events, order="sorted"))
