"""One content file: its bytes, and its text in whichever encoding it was saved."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fracas.engine.content.findings import UnreadableError
from fracas.engine.text import decode

MAX_FILE_BYTES = 4 * 2**20


@dataclass
class Source:
    """It is read once, so that a pipe can serve. Its properties raise `UnreadableError`."""

    path: Path
    encoding: str | None = None
    """Known once `text` has been read."""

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
        try:
            text, self.encoding = decode(self.data)
        except UnicodeError as error:
            raise UnreadableError(str(error)) from error
        return plain(re.sub(r"\r\n?", "\n", text))


def plain(text: str) -> str:
    """Without the differences that no one can see: split accents, odd spaces, stray marks."""
    spaced = re.sub("[\u00a0\u2007\u2009\u202f]", " ", unicodedata.normalize("NFC", text))
    return re.sub("[\u200b\ufeff]", "", spaced)
