"""Lines from standard input, whether a person types them or a pipe holds them."""

import asyncio
import codecs
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

MAX_LINE = 1000
MAX_WAITING_LINES = 64

_STDIN = 0
_ARROWS_AND_THE_LIKE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|O.)")
_BACKSPACE, _CTRL_D, _CTRL_U, _ESCAPE = "\x7f\b", "\x04", "\x15", "\x1b"


class Keyboard:
    def __init__(self) -> None:
        self.typed = ""
        """The line so far, for a screen that echoes it."""
        self.single_keys = False
        """Whether each key is a line of its own."""
        self._put_back: list[str | None] = []
        self._lines: asyncio.Queue[str | None] = asyncio.Queue(MAX_WAITING_LINES)
        self._free_slots = threading.Semaphore(MAX_WAITING_LINES)
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")

    async def read_line(self) -> str | None:
        """The next line, stripped, or None at the end of the input."""
        if self._put_back:
            return self._put_back.pop()
        line = await self._lines.get()
        self._free_slots.release()
        return line

    def put_back(self, line: str | None) -> None:
        self._put_back.append(line)

    @contextmanager
    def reading_keys(self, on_key: Callable[[], None]) -> Iterator[None]:
        """Take keys from the terminal one by one, unechoed. Lines past the limit are dropped."""
        import termios  # Not on Windows, where `in_foreground` is false.

        loop = asyncio.get_running_loop()

        def read() -> None:
            if not (chunk := _read()):  # The terminal is gone.
                loop.remove_reader(_STDIN)
                chunk = bytes([ord(_CTRL_U), ord(_CTRL_D)])
            for key in _ARROWS_AND_THE_LIKE.sub("", self._decoder.decode(chunk)):
                with suppress(asyncio.QueueFull):
                    self._press(key)
            on_key()

        before, unechoed = termios.tcgetattr(_STDIN), termios.tcgetattr(_STDIN)
        unechoed[3] &= ~(termios.ECHO | termios.ICANON)
        characters = unechoed[6]
        characters[termios.VMIN], characters[termios.VTIME] = 1, 0
        # Ctrl-Z would leave the shell on our screen, with no cursor.
        characters[termios.VSUSP] = os.fpathconf(_STDIN, "PC_VDISABLE")
        termios.tcsetattr(_STDIN, termios.TCSANOW, unechoed)
        loop.add_reader(_STDIN, read)
        try:
            yield
        finally:
            loop.remove_reader(_STDIN)
            with suppress(termios.error):
                termios.tcsetattr(_STDIN, termios.TCSAFLUSH, before)

    def start_reading_lines(self) -> None:
        """Take whole lines, on a thread since files cannot be polled. A full queue stalls it."""
        loop = asyncio.get_running_loop()

        def pass_on() -> None:
            with suppress(RuntimeError):  # The loop has closed.
                for line in self._whole_lines():
                    self._free_slots.acquire()
                    loop.call_soon_threadsafe(self._lines.put_nowait, line)

        threading.Thread(target=pass_on, daemon=True).start()

    def _whole_lines(self) -> Iterator[str | None]:
        rest = ""
        while chunk := _read():
            *lines, rest = (rest[:MAX_LINE] + self._decoder.decode(chunk)).split("\n")
            yield from (line[:MAX_LINE].strip() for line in lines)
        if rest.strip():
            yield rest[:MAX_LINE].strip()
        yield None

    def _press(self, key: str) -> None:
        if self.single_keys:
            self._lines.put_nowait(key)
        elif key in "\r\n":
            line, self.typed = self.typed.strip(), ""
            self._lines.put_nowait(line)
        elif key in _BACKSPACE:
            self.typed = self.typed[:-1]
        elif key in (_CTRL_U, _ESCAPE):
            self.typed = ""
        elif key == _CTRL_D and not self.typed:
            self._lines.put_nowait(None)
        elif key.isprintable() and len(self.typed) < MAX_LINE:
            self.typed += key


def in_foreground() -> bool:
    """Whether standard input is a terminal that this process has in the foreground."""
    try:
        return sys.platform != "win32" and os.tcgetpgrp(_STDIN) == os.getpgrp()
    except OSError:
        return False


def _read() -> bytes:
    try:
        return os.read(_STDIN, 4096)
    except OSError:
        return b""
