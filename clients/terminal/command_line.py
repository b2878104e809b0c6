"""What a player's every screen shares: the lines that it types, and the answers to them."""

from rich.text import Text

from fracas.clients.terminal.layout import key_hints
from fracas.clients.terminal.screen import Screen


class Quit(Exception):
    """The player has asked to stop."""


class Desk:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.page = 0
        self._complaint: Text | None = None

    async def line(self) -> str | None:
        """The next line that is the caller's to handle, or None at the end of piped input."""
        while True:
            line = await self.screen.keyboard.line()
            self._complaint = None
            if line is None:
                if self.screen.full:
                    raise Quit
                return None
            if line.casefold() in ("quit", "q"):
                raise Quit
            if line.casefold() != "more":
                return line
            self.page += 1

    def complain(self, cause: object) -> None:
        self._complaint = Text(f" ! {cause}", "bold red")
        self.screen.transcribe([self._complaint])
        self.screen.refresh()

    def turn_over(self) -> None:
        """A new question is being asked."""
        self.page = 0
        self._complaint = None
        self.screen.refresh()

    def footer(self, width: int, *hints: tuple[str, str]) -> list[Text]:
        typed = self.screen.keyboard.typed[-max(1, width - 5) :]
        return [
            self._complaint or key_hints(*hints),
            Text.assemble((" > ", "bold yellow"), typed, (" ", "reverse")),
        ]
