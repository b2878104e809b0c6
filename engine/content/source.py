"""One content file: its bytes, and its text in whichever encoding it was saved."""

import codecs
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fracas.engine.content.findings import UnreadableError

MAX_FILE_BYTES = 4 * 2**20

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}

# Nearly any bytes decode as Windows-1252. These betray another alphabet, a part in UTF-8, or
# the accents of DOS or an old Mac.
_NOT_WESTERN = re.compile(rb"[\x80-\x9f\xa1-\xff]{4}|[\xc2\xc3][\x80-\xbf]|\w[\x82\x83\x88\x8e]")


@dataclass
class Source:
    """It is read once, so that a pipe can serve. Both properties raise `UnreadableError`."""

    path: Path

    @cached_property
    def data(self) -> bytes:
        try:
            with self.path.open("rb") as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise UnreadableError(f"cannot read it: {error.strerror}") from error
        if len(data) > MAX_FILE_BYTES:
            raise UnreadableError(f"it is over the limit of {MAX_FILE_BYTES // 2**20} MiB")
        return data

    @cached_property
    def text(self) -> str:
        return plain(re.sub(r"\r\n?", "\n", _decoded(self.data)))


def plain(text: str) -> str:
    """Without the differences that no one can see: split accents, odd spaces, stray marks."""
    spaced = re.sub("[\u00a0\u2007\u2009\u202f]", " ", unicodedata.normalize("NFC", text))
    return re.sub("[\u200b\ufeff]", "", spaced)


def _decoded(data: bytes) -> str:
    encoding = _evident_encoding(data)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        fault = error.start
    if encoding is None and not _NOT_WESTERN.search(data):
        try:
            return data.decode("cp1252")
        except UnicodeDecodeError as error:
            fault = error.start
    line = data.count(b"\n", 0, fault) + 1
    raise UnreadableError(
        "the encoding is mixed, or is not UTF-8, UTF-16 or Windows-1252: save the file as UTF-8",
        f"line {line}",
    )


def _evident_encoding(data: bytes) -> str | None:
    for marks, encoding in _MARKS.items():
        if data.startswith(marks):
            return encoding
    if data.count(0) > len(data) // 4:
        return "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    return None
