"""The input line at the bottom of a player's screens, with its hints and error messages."""

from rich.text import Text

from fracas.clients.terminal.layout import key_hints
from fracas.clients.terminal.screen import Screen


class Quit(Exception):
    """The player has asked to stop."""


class CommandLine:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.page = 0
        self._error: Text | None = None

    async def read_line(self) -> str | None:
        """The next line that is the caller's to handle, or None at the end of piped input."""
        while True:
            line = await self.screen.keyboard.read_line()
            self._error = None
            if line is None:
                if self.screen.full:
                    raise Quit
                self.screen.keyboard.put_back(None)  # The next fight must see the end too.
                return None
            if line.casefold() in ("quit", "q"):
                raise Quit
            if line.casefold() != "more":
                return line
            self.page += 1

    def show_error(self, cause: object) -> None:
        self._error = Text(f" ! {cause}", "bold red")
        self.screen.transcribe([self._error])
        self.screen.refresh()

    def reset(self) -> None:
        """Go back to the first page and clear the error, for a new question."""
        self.page = 0
        self._error = None
        self.screen.refresh()

    def footer(self, width: int, *hints: tuple[str, str]) -> list[Text]:
        typed = self.screen.keyboard.typed[-max(1, width - 5) :]
        return [
            self._error or key_hints(*hints),
            Text.assemble((" > ", "bold yellow"), typed, (" ", "reverse")),
        ]
