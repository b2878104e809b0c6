"""One fight on the screen, for a player or a spectator: its picture above its log."""

from textwrap import wrap

from rich.text import Text

from fracas.clients import Client, LinkState, LiveFight, Moment
from fracas.clients.terminal.clocks import status_line
from fracas.clients.terminal.drawing import fields
from fracas.clients.terminal.layout import banner, rule
from fracas.clients.terminal.narration import Narrator
from fracas.clients.terminal.screen import Screen
from fracas.engine import Turn

FEWEST_LOG_LINES = 3
MOST_PRIVATE_LINES = 4


class FightView:
    def __init__(self, screen: Screen, client: Client, fight: LiveFight, caption: str) -> None:
        """The fight must be followed from its start. `caption` goes in the top line."""
        self.narrator = Narrator(fight.scene)
        self._screen = screen
        self._client = client
        self._fight = fight
        self._caption = caption
        screen.log.clear()

    def show(self, moment: Moment) -> None:
        if moment.event["type"] == "fight_started":
            self.narrator = Narrator(moment.scene)
            self._screen.add_to_log(self.narrator.introduction())
        elif line := self.narrator.tell(moment.event):
            self._screen.add_to_log(line)

    def picture(self, turn: Turn | None = None) -> list[Text]:
        """The picture alone, to be printed."""
        narrator = self.narrator
        return narrator.drawing.picture(narrator.scene, turn, self._screen.width, height=12)

    def private(self, width: int) -> list[Text]:
        """What only the player sees, such as its hand."""
        private = self._fight.private
        words = f"Only you see: {fields(private)}" if private else ""
        lines = wrap(words, width, initial_indent="  ", subsequent_indent="    ")
        return [Text(line, "bold") for line in lines]

    def lines(self, width: int, height: int, turn: Turn | None = None) -> list[Text]:
        """The top line, the picture and as much of the log as then fits."""
        narrator = self.narrator
        scene, drawing = narrator.scene, narrator.drawing
        title = " · ".join(filter(None, [narrator.title, drawing.progress(scene), self._caption]))
        private = self.private(width)[:MOST_PRIVATE_LINES]
        space = max(1, height - 2 - FEWEST_LOG_LINES - len(private))
        picture = [*drawing.picture(scene, turn, width, space)[:space], *private]
        log = self._screen.log_tail(width, height - 2 - len(picture))
        return [
            banner(width, title, self._client.link),
            *picture,
            rule(width, status_line(self._fight)),
            *log,
        ]


async def transcribe_link(screen: Screen, client: Client) -> None:
    """Note each loss and return of the connection, until it is lost for good: then raise why."""
    noted = LinkState.ONLINE
    while True:
        await client.changed()
        if client.link not in (noted, LinkState.CLOSED):
            noted = client.link
            status = (
                "Reconnected." if noted is LinkState.ONLINE else "Connection lost: reconnecting."
            )
            screen.transcribe([Text(status, "yellow")])
