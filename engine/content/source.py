"""One content file: its bytes, and its text in whichever encoding it was saved."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fracas.engine.content.findings import UnreadableError, quoted
from fracas.engine.text import decode

MAX_FILE_BYTES = 4 * 2**20
# Unicode's own limit for stream-safe text, which is far above any language's need.
MAX_ACCENTS = 30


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
    text = re.sub("[\u200b\ufeff]", "", text)
    _check_accents(text)
    return re.sub("[\u00a0\u2007\u2009\u202f]", " ", unicodedata.normalize("NFC", text))


def _check_accents(text: str) -> None:
    """Normalising sorts each run of combining marks, in time that grows with its square."""
    marks = "".join(
        c for c in set(text) if unicodedata.combining(unicodedata.normalize("NFKD", c)[0])
    )
    if marks and (run := re.search(f"[{marks}]{{{MAX_ACCENTS + 1}}}", text)):
        before = text[max(0, run.start() - 20) : run.start()]
        raise UnreadableError(f"after {quoted(before)}, a letter has over {MAX_ACCENTS} accents")
