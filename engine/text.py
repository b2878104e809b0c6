"""Text files, in whichever encoding they were saved."""

import re
from pathlib import Path

from fracas.engine.errors import FracasError

# Nearly any bytes decode in a code page, so what is plainly garbled must be refused afterwards.
# That is a line whose accents are all in UTF-8, or an old Mac's accent, as in "RenŽe" for "Renée".
_UTF_8_LINE = re.compile(
    rb"""
    (?<![^\r\n]) [\t -~]*+
    (?: (?:[\xc2-\xc5\xce-\xd1] | [\xe0-\xef][\x80-\xbf]) [\x80-\xbf] [\t -~]*+ )++
    (?![^\r\n])
    """,
    re.VERBOSE,
)
_PLAIN_ASCII = re.compile(rb"[\t\n\r -~]+")
_MAC_ACCENT = re.compile("[A-Za-z][‡ˆ‰ŠŒŽ˜Ÿ][a-z]|[a-z]Ž|ƒ[a-z]")  # noqa: RUF001


def read_text(file: Path, max_bytes: int) -> str:
    try:
        with file.open("rb") as stream:
            return decode_text(stream.read(max_bytes + 1), str(file), max_bytes)
    except OSError as error:
        raise FracasError(f"cannot read {file}: {error.strerror}") from error


def decode_text(data: bytes, source: str, max_bytes: int) -> str:
    if len(data) > max_bytes:
        raise FracasError(f"{source} is over the limit of {max_bytes // 2**20} MiB")
    try:
        return decode(data)[0]
    except UnicodeError as error:
        raise FracasError(f"{source}: {error}") from error


def decode(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding. Raises `UnicodeError` with the cause."""
    if _PLAIN_ASCII.fullmatch(data):
        return data.decode(), "ascii"
    # Imported here, because its models take 28 MB, which a server would keep for good.
    from chardet import EncodingEra, detect

    found = detect(data, encoding_era=EncodingEra.MODERN_WEB, max_bytes=len(data) + 1)["encoding"]
    if found is None:
        raise UnicodeError("it is not text: save it as UTF-8")
    try:
        text = data.decode(found)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnicodeError(
            f"line {line} is not {found}, as the rest is: save it as UTF-8"
        ) from error
    if not found.lower().startswith("utf"):
        if pasted := _UTF_8_LINE.search(data):
            line = len(data[: pasted.end()].splitlines())
            raise UnicodeError(f"line {line} is UTF-8, and others are not: save it all as UTF-8")
        if garbled := _MAC_ACCENT.search(text):
            raise UnicodeError(f"{garbled[0]!r} looks like an old Mac's accent: save it as UTF-8")
    return text, found
