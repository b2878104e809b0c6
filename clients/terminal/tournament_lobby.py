"""Entering a tournament, and watching its standings between one's own fights."""

import asyncio
from collections.abc import AsyncIterator
from typing import NoReturn

from rich.text import Text

from fracas.clients import LiveFight
from fracas.clients.terminal.command_line import Quit
from fracas.clients.terminal.lobby import LobbyScreen
from fracas.clients.terminal.tournament_tables import headline, standings_table
from fracas.engine import FracasError
from fracas.net.wire import replies

REFRESH_SECONDS = 2
# All of a tournament's players together ask no more often than this.
REFRESHES_PER_SECOND = 16
STILL_IN = (
    "You are still in the tournament. Run the same command to return in time for your fights."
)


class TournamentLobby(LobbyScreen):
    _found: replies.Tournament

    async def fights(self, tournament: str) -> AsyncIterator[LiveFight]:
        client, screen = self._client, self._screen
        found = self._found = await client.tournament(tournament)
        if found.mode != self._request.mode:
            raise FracasError(f"that tournament's mode is {found.mode}")
        entered = any(row.player == client.welcome.player for row in found.standings)
        if not entered and found.state != "open":
            raise FracasError(f"that tournament has started without {client.welcome.name}")
        if not entered or (found.state == "open" and self._request.loadout is not None):
            await self._choose_and_enter()
        own = client.tournament_fights(tournament)
        while True:
            screen.exit_lines = [Text(STILL_IN)]
            if not (fight := await self._wait_for(anext(own, None))):
                break
            yield fight
        found = await client.tournament(tournament)
        screen.exit_lines = [headline(found), *standings_table(found)]
        screen.transcribe(screen.exit_lines)

    async def _enter(self, loadout: object) -> None:
        await self._client.enter(self._found.tournament, loadout, level=self._request.level)

    async def _transcribe_status(self) -> NoReturn:
        shown = None
        while True:
            self._found = await self._client.tournament(self._found.tournament)
            if shown != (shown := headline(self._found)):
                self._screen.transcribe([shown])
            await asyncio.sleep(max(REFRESH_SECONDS, self._found.players / REFRESHES_PER_SECOND))

    async def _obey(self, command: str, argument: str) -> bool:
        if command != "withdraw":
            return False
        await self._client.withdraw(self._found.tournament)
        self._screen.exit_lines = [Text("You have withdrawn.")]
        raise Quit

    def _status(self, width: int) -> list[Text]:
        hint = Text("Stay here for your next fight, or type withdraw to give up your place.", "dim")
        return [headline(self._found), hint, Text(), *standings_table(self._found)]
