"""Before a fight: picking a loadout, then waiting in a queue or a private room."""

import asyncio
import math
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, Literal, NoReturn, TypeVar

from msgspec import Struct
from rich.text import Text

from fracas.clients import Client, Clock, Disconnected, LiveFight, ServerError
from fracas.clients.terminal.clocks import clock_in_words
from fracas.clients.terminal.command_line import CommandLine, Quit
from fracas.clients.terminal.drawing import fields
from fracas.clients.terminal.drawings import drawing_for, resolve_loadout
from fracas.clients.terminal.layout import banner, in_columns, indented, padded, page_of
from fracas.clients.terminal.tasks import first_completed
from fracas.engine import Data, FracasError
from fracas.net.wire import replies

T = TypeVar("T")

LEAVE_SECONDS = 2.0


class FightRequest(Struct, frozen=True):
    """The fight that the player asks for. People count a `team` from 1."""

    mode: str
    loadout: object = None
    level: int | None = None
    versus: Literal["players", "bots"] | None = None
    private: bool = False
    code: str | None = None
    party: str | None = None
    party_size: int | None = None
    team: int | None = None
    options: Data | None = None
    clock: Clock | None = None
    new: bool = False
    fight: str | None = None
    rematch: bool = False
    tournament: str | None = None


class LobbyScreen:
    def __init__(
        self,
        command_line: CommandLine,
        client: Client,
        request: FightRequest,
        mode: replies.ModeRow,
    ) -> None:
        self._command_line = command_line
        self._screen = command_line.screen
        self._client = client
        self._request = request
        self._mode = mode
        self._received_at = time.monotonic()

    async def find_fight(self) -> LiveFight:
        try:
            await (self._ask_rematch() if self._request.rematch else self._choose_and_enter())
            return await self._wait_for(self._client.matched())
        except (Quit, asyncio.CancelledError):
            # Otherwise the next player would be matched with one who has left.
            with suppress(FracasError, TimeoutError):
                async with asyncio.timeout(LEAVE_SECONDS):
                    await self._client.leave()
            raise

    async def _wait_for(self, fight: Coroutine[Any, Any, T]) -> T:
        self._command_line.reset()
        self._screen.layout = self._waiting_layout
        return await first_completed(fight, self._transcribe_status(), self._take_commands())

    async def _ask_rematch(self) -> None:
        mode, rows = self._request.mode, (await self._client.history()).rows
        if not (last := next((row for row in rows if row.mode == mode), None)):
            raise FracasError(
                f"{self._client.welcome.name} has no recent {mode} fight to play again"
            )
        await self._client.rematch(last.fight)

    async def _choose_and_enter(self) -> None:
        request, drawing = self._request, drawing_for(self._request.mode)
        catalog = await self._client.catalog(request.mode)
        menu = drawing.loadout_menu(catalog)
        if request.loadout is not None or not (menu and self._screen.full):
            await self._enter(resolve_loadout(request.loadout, request.mode, catalog))
            return
        self._screen.layout = lambda width, height: self._page(menu, width, height)
        while True:
            typed = await self._command_line.read_line()
            try:
                loadout = drawing.loadout(catalog, typed) if typed else None
            except FracasError as error:
                self._command_line.show_error(error)
                continue
            try:
                await self._enter(loadout)
                return
            except ServerError as error:
                if error.code != "bad_loadout":
                    raise
                self._command_line.show_error(error.message)

    async def _enter(self, loadout: object) -> None:
        client, request = self._client, self._request
        team = None if request.team is None else self._team(str(request.team))
        if request.code is not None:
            await client.join_room(request.code, loadout, level=request.level, team=team)
        elif request.private:
            await client.create_room(
                request.mode,
                loadout,
                level=request.level,
                team=team,
                options=request.options,
                clock=request.clock,
            )
        else:
            await client.queue(
                request.mode,
                loadout,
                level=request.level,
                versus=request.versus,
                party=request.party,
                party_size=request.party_size,
            )

    def _team(self, typed: str) -> int:
        if self._mode.team_size == 1:
            raise FracasError(f"{self._mode.title} has no teams")
        teams = [str(team + 1) for team in range(self._mode.max_players // self._mode.team_size)]
        if typed not in teams:
            raise FracasError(f"choose a team from 1 to {len(teams)}")
        return teams.index(typed)

    async def _transcribe_status(self) -> NoReturn:
        lobby = None
        shown: list[Text] = []
        while True:
            if self._client.lobby is not lobby:
                lobby, self._received_at = self._client.lobby, time.monotonic()
            status = self._status(self._screen.width)
            # A match empties the lobby, and that is not worth printing.
            if status != shown and (lobby or self._client.room or not shown):
                self._screen.transcribe(line for line in status if line)
                shown = status
            await self._client.changed()

    async def _take_commands(self) -> NoReturn:
        while True:
            line = await self._command_line.read_line()
            command, _, rest = (line or "").casefold().partition(" ")
            if await self._obey(command, rest.strip()):
                continue
            if line is None or (line and not self._screen.full):
                # Piped input is read early, and the rest of it is meant for the fight.
                self._screen.keyboard.put_back(line)
                await asyncio.Future()
            elif line:
                self._command_line.show_error("the fight has not started yet")

    async def _obey(self, command: str, argument: str) -> bool:
        """Run a command, if it is one of this screen's."""
        if command != "team" and (command != "start" or argument):
            return False
        try:
            if command == "start":
                await self._client.start_room()
            else:
                await self._client.choose_team(self._team(argument))
        except ServerError as error:
            self._command_line.show_error(error.message)
        except Disconnected:
            raise
        except FracasError as error:
            self._command_line.show_error(error)
        return True

    def _waiting_layout(self, width: int, height: int) -> list[Text]:
        return self._page(self._status(width - 1), width, height)

    def _page(self, lines: list[Text], width: int, height: int) -> list[Text]:
        title = f"{self._mode.title} · {self._client.welcome.name}"
        body = padded(page_of(indented(lines), self._command_line.page, height - 4), height - 4)
        footer = self._command_line.footer(width, ("quit", "leave"))
        return [banner(width, title, self._client.link), Text(), *body, *footer]

    def _status(self, width: int) -> list[Text]:
        if self._request.rematch:
            return [Text("Waiting for the others to ask for the rematch too.", "bold")]
        if room := self._client.room:
            return self._room_status(room, width)
        if not (lobby := self._client.lobby):
            queued = not (
                self._request.private or self._request.code or self._request.versus == "bots"
            )
            return (
                self._queue_status("In the queue. Looking for a fair match.", []) if queued else []
            )
        tier = "" if lobby.tier == "open" else f" (tier {lobby.tier})"
        party_size = self._request.party_size or self._mode.team_size
        if self._request.party and lobby.waiting < party_size:
            start_note = f"Your party needs {party_size} players."
        elif lobby.starts_in_ms is None:
            start_note = f"A fight needs {self._mode.min_players} players."
        else:
            left = lobby.starts_in_ms / 1000 - (time.monotonic() - self._received_at)
            start_note = f"The fight starts in {max(0, math.ceil(left))} s."
        headline = f"In the queue{tier}: {lobby.waiting} waiting. {start_note}"
        return self._queue_status(headline, self._player_list(lobby.players, width))

    def _queue_status(self, headline: str, players: list[Text]) -> list[Text]:
        hint = Text(f"To fight at once: fracas play {self._request.mode} --versus bots", "dim")
        return [Text(headline, "bold"), *players, Text(), hint]

    def _room_status(self, room: replies.Room, width: int) -> list[Text]:
        host = room.players[0]
        if host.player == self._client.welcome.player:
            start_note = "It starts when full. Type start to begin now, with bots if need be."
        else:
            start_note = f"It starts when full, or when {host.name} says so."
        has_rival_teams = 1 < self._mode.team_size < room.seats
        return [
            Text.assemble(("Private room ", "bold"), (room.code, "bold yellow")),
            Text(f"Others join with: fracas play {room.mode} --join {room.code}"),
            *([Text(f"Options: {fields(room.options)}")] if room.options else []),
            *([Text(f"Clock: {clock_in_words(room.clock)}")] if room.clock else []),
            Text(),
            Text(f"{len(room.players)} of {room.seats} seats taken:"),
            *self._player_list(room.players, width),
            Text(),
            Text(start_note),
            *([Text("Type team N to change teams.")] if has_rival_teams else []),
        ]

    def _player_list(self, members: list[replies.Member], width: int) -> list[Text]:
        me = self._client.welcome.player
        names = [
            Text.assemble(
                ("  ● ", "green"),
                "" if each.team is None else f"team {each.team + 1}: ",
                each.name,
                (" (you)" * (each.player == me), "dim"),
            )
            for each in members
        ]
        return in_columns(names, width)
