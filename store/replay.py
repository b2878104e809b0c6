"""Replay files, and checking a fight against its rules.

A replay is gzipped JSON Lines: a header with the format's version, the setup and the content; a
line for each command with its events; and the SHA-256 of all the lines before. The digest shows
damage. An edit that also mends the digest is caught by a re-run, unless it is itself a legal fight.
"""

import gzip
import io
import json
import zlib
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import islice
from typing import Any, Literal, Self, TypeVar

import msgspec
from msgspec import Struct

from fracas.engine import FracasError
from fracas.engine.commands import Command, Setup, Start
from fracas.engine.fight import Fight
from fracas.engine.mode import AnyMode, Event
from fracas.engine.registry import rules_for
from fracas.store import fights, journal
from fracas.store.query import Store
from fracas.store.records import (
    UNREADABLE,
    Entry,
    pack,
    unpack_command,
    unpack_events,
    unpack_setup,
)

T = TypeVar("T")

FORMAT = "fracas-replay"
VERSION = 1
MAX_UNPACKED_BYTES = 256 * 2**20
MAX_LINES = 1_000_000
# Decoded, a line can take 25 times its length in memory.
MAX_LINE_LENGTH = 8 * 2**20


class AlteredReplay(FracasError):
    def __init__(self, evidence: str) -> None:
        super().__init__(f"the replay has been altered: {evidence}")


class _Format(Struct, frozen=True):
    format: str
    version: int


class Header(_Format, frozen=True):
    fight: str
    setup: Setup
    content: Any

    @classmethod
    def offline(cls, fight: Fight) -> Self:
        """For a fight that no server played, and so has no id."""
        return cls(FORMAT, VERSION, "offline", fight.setup, msgspec.to_builtins(fight.content))


class Step(Struct, frozen=True):
    at_ms: int
    command: Command
    events: list[Event]

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(entry.at_ms, unpack_command(entry.command), unpack_events(entry.events))


async def gather(store: Store, fight: str) -> tuple[Header, list[Entry]] | None:
    """Read a fight a page at a time, so that a long one does not hold up other reads."""
    packed = await store.read(fights.beginning(fight))
    if packed is None:
        return None
    try:
        setup, content = unpack_setup(packed[0]), msgspec.msgpack.decode(packed[1])
    except UNREADABLE as error:
        raise FracasError(f"fight {fight} has a damaged setup or content: {error}") from error
    entries: list[Entry] = []
    while page := await store.read(journal.entries_after(fight, entries[-1] if entries else None)):
        entries += page
    return Header(FORMAT, VERSION, fight, setup, content), entries


def to_file(header: Header, entries: Sequence[Entry]) -> bytes:
    try:
        return encode(header, map(Step.of, entries))
    except UNREADABLE as error:
        raise FracasError(f"fight {header.fight} has a damaged entry: {error}") from error


def encode(header: Header, steps: Iterable[Step]) -> bytes:
    body = b"\n".join([msgspec.json.encode(header), *map(msgspec.json.encode, steps)])
    checksum = _checksum_line(sha256(body).hexdigest())
    return gzip.compress(body + b"\n" + checksum + b"\n", compresslevel=6, mtime=0)


def from_file(data: bytes, must_be_whole: bool = True) -> tuple[Header, Iterator[Step]]:
    """Check a file's checksum, and then read its steps as they are asked for.

    Both raise `AlteredReplay` for a changed file, and `FracasError` for one that cannot be read.
    """
    if data.startswith(b"H4sI"):  # Saved as `export` gives it, in base64.
        with suppress(ValueError):
            data = b64decode(data)
    lines = _lines(data)
    first = next(lines, b"")
    digest, count, last_step, last = sha256(first), 0, b"", b""
    for line in lines:
        if last:
            digest.update(b"\n" + last)
            count, last_step = count + 1, last
        last = line
    _check_format(first, has_checksum=(last or first).startswith(b'{"sha256":'))
    if last != _checksum_line(digest.hexdigest()):
        raise AlteredReplay("it does not match its checksum")
    last_events = _decoded(last_step, Step).events[-1:] if count else []
    if must_be_whole and not any(event.get("type") == "fight_ended" for event in last_events):
        raise AlteredReplay("its end is missing")
    steps = (_decoded(line, Step) for line in islice(_lines(data), 1, count + 1))
    return _decoded(first, Header), steps


def verify(
    header: Header, steps: Iterable[Step], versions: Mapping[tuple[str, int], AnyMode]
) -> tuple[Literal["verified", "mismatch", "unsupported"], str]:
    """Run a fight under its own version of the rules, and give the verdict and its reason."""
    sizes: list[int] = []

    def counted(step: Step) -> Step:
        sizes.append(len(step.events))
        return step

    try:
        mode = rules_for(header.setup, versions)
    except FracasError as error:
        return "unsupported", str(error)
    if (number := first_mismatch(mode, header, map(counted, steps))) is not None:
        return (
            "mismatch",
            f"command {number} does not give the recorded events: altered, or other rules",
        )
    return "verified", f"{len(sizes)} commands give the same {sum(sizes)} events"


def first_mismatch(mode: AnyMode, header: Header, steps: Iterable[Step]) -> int | None:
    """Run a fight again from its seed, and give the number of the first command that differs."""
    number = 0
    try:
        content = msgspec.convert(header.content, mode.content_type, str_keys=True)
        fight = Fight(mode, content, header.setup)
        for number, step in enumerate(steps):
            if isinstance(step.command, Start) != (number == 0):
                return number
            if unpack_events(pack(fight.play(step.command))) != step.events:
                return number
    except AlteredReplay:
        raise
    except Exception:  # An edited setup or command can break a mode in any way.
        return number
    return None


def _lines(data: bytes) -> Iterator[bytes]:
    """The lines that are not blank, in UTF-8: a shell or an editor may have saved another way."""
    stream = gzip.open(io.BytesIO(data)) if data.startswith(b"\x1f\x8b") else io.BytesIO(data)  # noqa: SIM115
    try:
        encoding = json.detect_encoding(stream.read(4))
        stream.seek(0)
        with io.TextIOWrapper(stream, encoding, errors="replace") as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
                if number > MAX_LINES:
                    raise FracasError(f"the replay has over {MAX_LINES:,} lines")
                if len(line) > MAX_LINE_LENGTH:
                    limit = MAX_LINE_LENGTH // 2**20
                    raise FracasError(f"line {number} of the replay is over {limit} MiB")
                if stream.tell() > MAX_UNPACKED_BYTES:
                    limit = MAX_UNPACKED_BYTES // 2**20
                    raise FracasError(f"the replay unpacks to over {limit} MiB")
                if not line.isspace():
                    yield line.strip().encode()
    except (OSError, EOFError, zlib.error) as error:
        raise AlteredReplay(f"it is damaged or cut short ({error})") from error


def _decoded(line: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(line, type=kind)
    except (ValueError, RecursionError) as error:
        raise AlteredReplay(str(error)) from error


def _check_format(first_line: bytes, has_checksum: bool) -> None:
    try:
        declared = msgspec.json.decode(first_line, type=_Format)
    except (ValueError, RecursionError):
        declared = None
    if declared is None or declared.format != FORMAT:
        if has_checksum:
            raise AlteredReplay("its first line is not a replay's")
        raise FracasError("not a Fracas replay, or one altered beyond recognition")
    if declared.version != VERSION:
        raise FracasError(
            f"the replay is in format {declared.version}, and this Fracas reads {VERSION}: "
            "it is from a newer one, or has been altered"
        )


def _checksum_line(digest: str) -> bytes:
    return msgspec.json.encode({"sha256": digest})
