"""Before a fight: picking a loadout, then waiting in a queue or a private room."""

import asyncio
import math
import time
from contextlib import suppress
from typing import Literal, NoReturn

from msgspec import Struct
from rich.text import Text

from fracas.clients import Client, LiveFight, ServerError
from fracas.clients.terminal.command_line import Desk, Quit
from fracas.clients.terminal.drawings import drawing_for, spelt_out
from fracas.clients.terminal.layout import banner, in_columns, indented, padded, page_of
from fracas.clients.terminal.tasks import race
from fracas.engine import FracasError
from fracas.net.wire import replies

LEAVE_SECONDS = 2.0


class Wish(Struct, frozen=True):
    """The fight that the player asks for."""

    mode: str
    loadout: object = None
    level: int | None = None
    versus: Literal["players", "bots"] | None = None
    private: bool = False
    code: str | None = None


class Lobby:
    def __init__(self, desk: Desk, client: Client, wish: Wish, mode: replies.ModeRow) -> None:
        self._desk = desk
        self._screen = desk.screen
        self._client = client
        self._wish = wish
        self._mode = mode
        self._heard_at = time.monotonic()

    async def find_fight(self) -> LiveFight:
        try:
            await self._sign_up()
            self._desk.turn_over()
            self._screen.layout = self._waiting_layout
            return await race(self._client.matched(), self._follow_news(), self._take_commands())
        except (Quit, asyncio.CancelledError):
            # Or the next to come would be matched with an empty chair.
            with suppress(FracasError, TimeoutError):
                async with asyncio.timeout(LEAVE_SECONDS):
                    await self._client.leave()
            raise

    async def _sign_up(self) -> None:
        wish, drawing = self._wish, drawing_for(self._wish.mode)
        catalog = await self._client.catalog(wish.mode)
        menu = drawing.loadout_menu(catalog)
        if wish.loadout is not None or not (menu and self._screen.full):
            await self._enter(spelt_out(wish.loadout, wish.mode, catalog))
            return
        self._screen.layout = lambda width, height: self._page(menu, width, height)
        while True:
            typed = await self._desk.line()
            try:
                loadout = drawing.loadout(catalog, typed) if typed else None
            except FracasError as error:
                self._desk.complain(error)
                continue
            try:
                await self._enter(loadout)
                return
            except ServerError as error:
                if error.code != "bad_loadout":
                    raise
                self._desk.complain(error.message)

    async def _enter(self, loadout: object) -> None:
        client, wish = self._client, self._wish
        if wish.code is not None:
            await client.join_room(wish.code, loadout, level=wish.level)
        elif wish.private:
            await client.create_room(wish.mode, loadout, level=wish.level)
        else:
            await client.queue(wish.mode, loadout, level=wish.level, versus=wish.versus)

    async def _follow_news(self) -> NoReturn:
        lobby = None
        told: list[Text] = []
        while True:
            if self._client.lobby is not lobby:
                lobby, self._heard_at = self._client.lobby, time.monotonic()
            news = self._news(self._screen.width)
            # A match empties the lobby, which is no news.
            if news != told and (lobby or self._client.room or not told):
                self._screen.transcribe(line for line in news if line)
                told = news
            await self._client.changed()

    async def _take_commands(self) -> NoReturn:
        while True:
            line = await self._desk.line()
            if line is not None and line.casefold() == "start":
                try:
                    await self._client.start_room()
                except ServerError as error:
                    self._desk.complain(error.message)
            elif line is None or (line and not self._screen.full):
                # Piped input has run ahead: the rest of it is meant for the fight.
                self._screen.keyboard.put_back(line)
                await asyncio.Future()
            elif line:
                self._desk.complain("the fight has not started yet")

    def _waiting_layout(self, width: int, height: int) -> list[Text]:
        return self._page(self._news(width - 1), width, height)

    def _page(self, lines: list[Text], width: int, height: int) -> list[Text]:
        title = f"{self._mode.title} · {self._client.welcome.name}"
        body = padded(page_of(indented(lines), self._desk.page, height - 4), height - 4)
        footer = self._desk.footer(width, ("quit", "leave"))
        return [banner(width, title, self._client.link), Text(), *body, *footer]

    def _news(self, width: int) -> list[Text]:
        if room := self._client.room:
            return self._room_news(room, width)
        if not (lobby := self._client.lobby):
            queued = not (self._wish.private or self._wish.code or self._wish.versus == "bots")
            return self._queue_news("In the queue. Looking for a fair match.", []) if queued else []
        tier = "" if lobby.tier == "open" else f" (tier {lobby.tier})"
        if lobby.starts_in_ms is None:
            outlook = f"A fight needs {self._mode.min_players} players."
        else:
            left = lobby.starts_in_ms / 1000 - (time.monotonic() - self._heard_at)
            outlook = f"The fight starts in {max(0, math.ceil(left))} s."
        headline = f"In the queue{tier}: {lobby.waiting} waiting. {outlook}"
        return self._queue_news(headline, self._roll_call(lobby.players, width))

    def _queue_news(self, headline: str, roll_call: list[Text]) -> list[Text]:
        hint = Text(f"To fight at once: fracas play {self._wish.mode} --versus bots", "dim")
        return [Text(headline, "bold"), *roll_call, Text(), hint]

    def _room_news(self, room: replies.Room, width: int) -> list[Text]:
        host = room.players[0]
        if host.player == self._client.welcome.player:
            outlook = "It starts when full. Type start to begin now, with bots if need be."
        else:
            outlook = f"It starts when full, or when {host.name} says so."
        return [
            Text.assemble(("Private room ", "bold"), (room.code, "bold yellow")),
            Text(f"Others join with: fracas play {room.mode} --join {room.code}"),
            Text(),
            Text(f"{len(room.players)} of {room.seats} seats taken:"),
            *self._roll_call(room.players, width),
            Text(),
            Text(outlook),
        ]

    def _roll_call(self, members: list[replies.Member], width: int) -> list[Text]:
        me = self._client.welcome.player
        names = [
            Text.assemble(("  ● ", "green"), each.name, (" (you)" * (each.player == me), "dim"))
            for each in members
        ]
        return in_columns(names, width)
