"""Terminal output: a full screen that redraws itself or, without a terminal, a transcript.

All output passes through here, and has its control codes removed.
"""

import asyncio
import errno
import io
import signal
import sys
from collections import deque
from collections.abc import Callable, Coroutine, Iterable
from contextlib import ExitStack, suppress
from typing import Any, TypeAlias

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from fracas.clients.terminal.keyboard import Keyboard, in_foreground
from fracas.clients.terminal.layout import padded
from fracas.clients.terminal.tasks import first_completed
from fracas.clients.terminal.text import fitted, harmless_line

Layout: TypeAlias = Callable[[int, int], list[Text]]
"""The lines that fill a width and a height."""

LOG_LINES_KEPT = 200
TICK_SECONDS = 0.2
MIN_FRAME_SECONDS = 0.03


class Screen:
    def __init__(self, console: Console, full: bool) -> None:
        self.full = full
        self.keyboard = Keyboard()
        self.layout: Layout = lambda width, height: []
        self.log: deque[Text] = deque(maxlen=LOG_LINES_KEPT)
        self.exit_lines: list[Text] = []
        """What stays in the terminal once a full screen has closed."""
        self._console = console
        self._stale = asyncio.Event()

    @property
    def width(self) -> int:
        return self._console.width

    def add_to_log(self, line: Text) -> None:
        self.log.append(line)
        self.transcribe([line])
        self.refresh()

    def transcribe(self, lines: Iterable[Text]) -> None:
        """Print, to a transcript only, what a full screen shows through its layout."""
        if not self.full:
            self._print(lines)

    def refresh(self) -> None:
        self._stale.set()

    def log_tail(self, width: int, height: int) -> list[Text]:
        """The end of the log, wrapped, in exactly `height` lines."""
        lines: list[Text] = []
        for entry in reversed(self.log):
            if len(lines) >= height:
                break
            wrapped = harmless_line(entry).wrap(self._console, max(1, width - 2))
            lines[:0] = (Text.assemble(" ", line) for line in wrapped)
        return padded(lines[max(0, len(lines) - height) :], height)

    def _print(self, lines: Iterable[Text]) -> None:
        for line in map(harmless_line, lines):
            line.rstrip()
            self._console.print(line, soft_wrap=True)

    async def _keep_drawn(self, live: Live) -> None:
        shown: list[Text] = []
        while True:
            self._stale.clear()
            width, height = self._console.size
            lines = padded(self.layout(width, height), height)
            lines = [fitted(harmless_line(line), width) for line in lines]
            if lines != shown:
                live.update(Group(*lines), refresh=True)
                shown = lines
            await asyncio.sleep(MIN_FRAME_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(TICK_SECONDS):
                    await self._stale.wait()


async def on_screen(show: Callable[[Screen], Coroutine[Any, Any, None]], *, typing: bool) -> None:
    """Run `show` on a full screen if there can be one, and leave the terminal as it was.

    With `typing`, lines are read from standard input whatever it is.
    """
    console = plain_console()
    can_draw = sys.stdout.isatty() and not console.is_dumb_terminal
    keys = can_draw and in_foreground()
    screen = Screen(console, full=keys if typing else can_draw)
    screen.keyboard.single_keys = not typing
    if not screen.full:
        if typing:
            screen.keyboard.start_reading_lines()
        await show(screen)
        return
    with ExitStack() as undo:
        undo.callback(lambda: screen._print(screen.exit_lines))
        if keys:
            undo.enter_context(screen.keyboard.reading_keys(screen.refresh))
        live = undo.enter_context(Live(console=console, screen=True, auto_refresh=False))
        if await first_completed(show(screen), screen._keep_drawn(live), _terminated()):
            raise SystemExit(128 + signal.SIGTERM)


async def _terminated() -> bool:
    loop, signalled = asyncio.get_running_loop(), asyncio.Event()
    before = signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(signalled.set))
    try:
        return await signalled.wait()
    finally:
        signal.signal(signal.SIGTERM, before)


class _PlainConsole(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit from inside a task. The command line ends quietly on this error."""
        self.quiet = True
        raise BrokenPipeError(errno.EPIPE, "the reader has gone")


def plain_console() -> Console:
    """A console that reads no markup, and survives an encoding that lacks some character."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    return _PlainConsole(markup=False, emoji=False, highlight=False)
