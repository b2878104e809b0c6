"""Text files as editors and shells save them: UTF-8, or UTF-16 with its byte order mark."""

import codecs
from pathlib import Path

from fracas.engine.errors import FracasError


def read_text(file: Path, max_bytes: int) -> str:
    try:
        with file.open("rb") as stream:
            return decode_text(stream.read(max_bytes + 1), str(file), max_bytes)
    except OSError as error:
        raise FracasError(f"cannot read {file}: {error.strerror}") from error


def decode_text(data: bytes, source: str, max_bytes: int) -> str:
    if len(data) > max_bytes:
        raise FracasError(f"{source} is over the limit of {max_bytes // 2**20} MiB")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FracasError(f"{source}, line {line}: this is not UTF-8; save it as UTF-8") from error
