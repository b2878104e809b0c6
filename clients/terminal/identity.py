"""Saved guest tokens, one for each server and name.

A file is locked while it is in use. A second `fracas play` therefore takes the next one, and
meets the first as another player instead of replacing its connection.
"""

import hashlib
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from fracas.clients.sdk.client import Client, connect
from fracas.clients.sdk.errors import ServerError
from fracas.engine import FracasError

MAX_AT_ONCE = 100


class SavedGuest(msgspec.Struct):
    version: int
    player: str
    token: str


class GuestFile:
    def __init__(self, file: Path) -> None:
        self._file = file

    def guest(self) -> SavedGuest | None:
        """None if the file is missing or corrupt. The caller then makes a new guest."""
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=SavedGuest)
        except (FileNotFoundError, UnicodeError, msgspec.DecodeError):
            return None
        except OSError as error:
            raise _storage_error(error) from error

    def save(self, player: str, token: str) -> None:
        draft = self._file.with_suffix(".new")
        try:
            with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(msgspec.json.encode(SavedGuest(1, player, token)))
            draft.replace(self._file)
        except OSError as error:
            raise _storage_error(error) from error


@contextmanager
def claimed_guest_file(config: Path, url: str, name: str | None) -> Iterator[GuestFile]:
    """Hold the first file for this server and name that no other process is using."""
    with ExitStack() as held:
        try:
            file = _first_free(config, url, name, held)
        except OSError as error:
            raise _storage_error(error) from error
        yield GuestFile(file)


@asynccontextmanager
async def signed_in_guest(config: Path, url: str, name: str | None) -> AsyncIterator[Client]:
    """Connect as the saved guest or, if the server knows no such one, as a new guest to save."""
    async with AsyncExitStack() as held:
        guest_file = held.enter_context(claimed_guest_file(config, url, name))
        token = guest.token if (guest := guest_file.guest()) else None
        try:
            client = await held.enter_async_context(
                connect(url, name=name, token=token, connect_seconds=0)
            )
        except ServerError as error:
            if token is None or error.code != "unauthorized":
                raise
            client = await held.enter_async_context(connect(url, name=name, connect_seconds=0))
        if client.welcome.player and client.welcome.token not in (None, token):
            guest_file.save(client.welcome.player, str(client.welcome.token))
        yield client


def usual_guest(config: Path, url: str, name: str | None) -> SavedGuest | None:
    """The guest that a lone `fracas play` signs in as, even while it is in use."""
    return GuestFile(_file(config, url, name, 1)).guest()


def _file(config: Path, url: str, name: str | None, number: int) -> Path:
    digest = hashlib.sha256(ascii([url, name]).encode()).hexdigest()
    return config / "guests" / f"{digest[:16]}-{number}.json"


def _first_free(config: Path, url: str, name: str | None, held: ExitStack) -> Path:
    for number in range(1, MAX_AT_ONCE + 1):
        file = _file(config, url, name, number)
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(Timeout):
            held.enter_context(FileLock(file.with_suffix(".lock"), timeout=0, mode=0o600))
            return file
    raise FracasError(f"{MAX_AT_ONCE} players already use this name here: give another --name")


def _storage_error(error: OSError) -> FracasError:
    return FracasError(
        f"cannot keep the guest token in {error.filename}: {error.strerror}; "
        "name another folder with --config"
    )
