"""`fracas watch`: one fight, live or replayed, or the live ones one after another."""

import asyncio
from collections import deque
from urllib.parse import urljoin, urlsplit

from rich.text import Text

from fracas.clients import Client, LiveFight, ServerError
from fracas.clients.terminal.fight_view import FightView, transcribe_link
from fracas.clients.terminal.layout import banner, key_hints, padded
from fracas.clients.terminal.screen import Screen
from fracas.clients.terminal.tasks import first_completed

POLL_SECONDS = 0.5
RESULT_SECONDS = 3.0
QUICKEST_REPLAY_STEP, SLOWEST_REPLAY_STEP = 0.25, 1.0
FIGHTS_CONSIDERED = 100
FIGHTS_REMEMBERED = 1000


class Spectator:
    def __init__(self, screen: Screen, client: Client, url: str) -> None:
        self._screen = screen
        self._client = client
        self._page = (_page_beside(url), "")
        self._next_pressed = asyncio.Event()

    async def watch(self, fight: str | None, mode: str | None) -> None:
        following = self._one_fight(fight) if fight else self._live_fights(mode)
        await first_completed(
            following, self._read_keys(), transcribe_link(self._screen, self._client)
        )

    async def _one_fight(self, fight_id: str) -> None:
        current = await self._client.watch(fight_id)
        replay = current.result is not None
        await current.unwatch()
        fight = await self._client.watch(fight_id, from_start=True)
        if replay:
            await self._show_fight(
                fight, "replay", ("n", "skip to the end"), paced=self._screen.full
            )
        else:
            await self._show_fight(fight, "live")

    async def _live_fights(self, mode: str | None) -> None:
        seen: deque[str] = deque(maxlen=FIGHTS_REMEMBERED)
        while True:
            seen.append(await self._unseen_fight(mode, seen))
            self._next_pressed.clear()
            try:
                fight = await self._client.watch(seen[-1], from_start=True)
                await first_completed(self._show_live_fight(fight), self._next_pressed.wait())
                await fight.unwatch()
            except ServerError as error:
                if error.code != "not_found":  # As when the server is back on another database.
                    raise

    async def _unseen_fight(self, mode: str | None, seen: deque[str]) -> str:
        """The newest, taking people before bots."""
        waiting = False
        while True:
            page = await self._client.fights(mode, limit=FIGHTS_CONSIDERED)
            if rows := [row for row in page.rows if row.fight not in seen]:
                return min(rows, key=lambda row: all(side.bot for side in row.sides)).fight
            if not waiting:
                waiting = True
                self._show_waiting(mode)
            await asyncio.sleep(POLL_SECONDS)

    def _show_waiting(self, mode: str | None) -> None:
        status = Text(f"Waiting for the next {mode + ' ' if mode else ''}fight.")
        hint = Text(f"   Start one with: fracas play {mode or 'MODE'} --versus bots", "dim")

        def layout(width: int, height: int) -> list[Text]:
            lines = [
                banner(width, "Watching", self._client.link),
                Text(),
                Text("   ") + status,
                hint,
            ]
            return [*padded(lines, height - 1), key_hints(("q", "quit"), self._page)]

        self._screen.layout = layout
        self._screen.transcribe([status])

    async def _show_live_fight(self, fight: LiveFight) -> None:
        await self._show_fight(fight, "live", ("n", "next fight"))
        if self._screen.full:
            await asyncio.sleep(RESULT_SECONDS)

    async def _show_fight(
        self, fight: LiveFight, caption: str, *keys: tuple[str, str], paced: bool = False
    ) -> None:
        screen = self._screen
        fight_view = FightView(screen, self._client, fight, caption)
        footer = key_hints(*keys, ("q", "quit"), self._page, ("", f"fight {fight.id}"))
        screen.layout = lambda width, height: [*fight_view.lines(width, height - 1), footer]
        screen.transcribe([Text(f"Fight {fight.id}")])
        shown_ms = None
        async for moment in fight.events():
            if paced and shown_ms not in (None, moment.at_ms) and not self._next_pressed.is_set():
                took = (moment.at_ms - (shown_ms or 0)) / 1000
                await asyncio.sleep(min(max(took, QUICKEST_REPLAY_STEP), SLOWEST_REPLAY_STEP))
            shown_ms = moment.at_ms
            fight_view.show(moment)
        screen.exit_lines = [*fight_view.picture(), screen.log[-1]]

    async def _read_keys(self) -> None:
        while (key := await self._screen.keyboard.read_line()) not in ("q", "Q"):
            if key in ("n", "N"):
                self._next_pressed.set()


def _page_beside(url: str) -> str:
    """The address of the page that a server shows beside its WebSocket, less any password."""
    scheme, host, path, *_ = urlsplit(url)
    return urljoin(f"{scheme.replace('ws', 'http')}://{host.rpartition('@')[2]}{path or '/'}", ".")
