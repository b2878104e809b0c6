"""Text files, in whichever encoding they were saved."""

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
    try:
        return decode(data)[0]
    except UnicodeError as error:
        raise FracasError(f"{source}: {error}") from error


def decode(data: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding. Raises `UnicodeError` with the cause."""
    # Imported here, so that commands that read no file start sooner.
    from chardet import EncodingEra, detect

    found = detect(data, encoding_era=EncodingEra.MODERN_WEB, max_bytes=len(data) + 1)["encoding"]
    if found is None:
        raise UnicodeError("it is not text: save it as UTF-8")
    try:
        return data.decode(found), found
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UnicodeError(
            f"line {line} is not {found}, as the rest is: save it as UTF-8"
        ) from error
