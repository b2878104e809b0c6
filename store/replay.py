"""Replay files, and checking a fight against its rules.

A replay is gzipped JSON Lines: a header with the format's version, the setup and the content; a
line for each command with its events; and the SHA-256 of all the lines before. The digest shows
damage. An edit that also mends the digest is caught by a re-run, unless it is itself a legal fight.
"""

import gzip
import io
import re
import zlib
from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Any, Self

import msgspec
from msgspec import Struct

from fracas.engine import FracasError
from fracas.engine.commands import Command, Setup, Start
from fracas.engine.fight import Fight
from fracas.engine.mode import AnyMode, Event
from fracas.engine.text import decode_text
from fracas.store import fights, journal
from fracas.store.query import Store
from fracas.store.records import Entry, pack, unpack_command, unpack_events

FORMAT = "fracas-replay"
VERSION = 1
MAX_UNPACKED_BYTES = 256 * 2**20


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


class Step(Struct, frozen=True):
    at_ms: int
    command: Command
    events: list[Event]

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(entry.at_ms, unpack_command(entry.command), unpack_events(entry.events))


async def gather(store: Store, fight: str) -> tuple[Header, list[Entry]] | None:
    """Read a fight a page at a time, so that a long one does not hold up other reads."""
    record = await store.read(fights.record(fight))
    if record is None:
        return None
    content = msgspec.msgpack.decode(await store.read(journal.content(record.content)))
    entries: list[Entry] = []
    while page := await store.read(journal.entries_after(fight, entries[-1] if entries else None)):
        entries += page
    return Header(FORMAT, VERSION, fight, record.setup, content), entries


def to_file(header: Header, entries: Sequence[Entry]) -> bytes:
    lines = [msgspec.json.encode(header)]
    lines += (msgspec.json.encode(Step.of(entry)) for entry in entries)
    body = b"\n".join(lines)
    return gzip.compress(body + b"\n" + _checksum_line(body) + b"\n", compresslevel=6, mtime=0)


def from_file(data: bytes, must_be_whole: bool = True) -> tuple[Header, list[Step]]:
    """Raises `AlteredReplay` for a changed file, and `FracasError` for one that it cannot read."""
    if data.startswith(b"H4sI"):  # Saved as `export` gives it, in base64.
        with suppress(ValueError):
            data = b64decode(data)
    text = _unzipped(data) if data.startswith(b"\x1f\x8b") else data
    try:
        # A shell or an editor may change the encoding and the line ends, which is no alteration.
        text = decode_text(text, "the replay", MAX_UNPACKED_BYTES).strip().encode()
    except FracasError:
        text = text.strip()  # It is not text, and the checks below say what it is.
    body, _, digest = re.sub(rb"\r\n?", b"\n", text).rpartition(b"\n")
    _check_format(body.partition(b"\n")[0] or digest, has_checksum=digest.startswith(b'{"sha256":'))
    if digest != _checksum_line(body):
        raise AlteredReplay("it does not match its checksum")
    lines = io.BytesIO(body)
    try:
        header = msgspec.json.decode(lines.readline(), type=Header)
        steps = [msgspec.json.decode(line, type=Step) for line in lines]
    except (ValueError, RecursionError) as error:
        raise AlteredReplay(str(error)) from error
    last_events = steps[-1].events[-1:] if steps else []
    if must_be_whole and not any(event.get("type") == "fight_ended" for event in last_events):
        raise AlteredReplay("its end is missing")
    return header, steps


def first_mismatch(mode: AnyMode, header: Header, steps: Sequence[Step]) -> int | None:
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
    except Exception:  # An edited setup or command can break a mode in any way.
        return number
    return None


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


def _checksum_line(body: bytes) -> bytes:
    return msgspec.json.encode({"sha256": sha256(body).hexdigest()})


def _unzipped(data: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as file:
            text = file.read(MAX_UNPACKED_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise AlteredReplay(f"it is damaged or cut short ({error})") from error
    if len(text) > MAX_UNPACKED_BYTES:
        raise FracasError(f"the replay unpacks to over {MAX_UNPACKED_BYTES // 2**20} MiB")
    return text
