"""Files that commands write."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fracas.engine import FracasError


def write(file: Path, data: bytes) -> None:
    with _writing(file):
        file.write_bytes(data)


def check_writable(file: Path) -> None:
    """Fail now, and not after the fights, which may take an hour."""
    with _writing(file):
        existed = file.exists()
        file.open("a").close()
        if not existed:
            file.unlink()


@contextmanager
def _writing(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FracasError(f"cannot write {str(file)!r}: {error.strerror}") from error
