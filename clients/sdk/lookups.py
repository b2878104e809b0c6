"""The requests that anyone may send to look something up. They are methods of `Client`."""

import base64

from fracas.clients.sdk.link import Link
from fracas.engine import Data
from fracas.engine.tournament.bracket import State
from fracas.net.wire import replies, requests


class Lookups:
    _link: Link

    async def modes(self) -> list[replies.ModeRow]:
        return (await self._link.call(requests.ListModes(), replies.Modes)).modes

    async def lobbies(self) -> list[replies.Lobby]:
        return (await self._link.call(requests.ListLobbies(), replies.Lobbies)).lobbies

    async def invitation(self, code: str) -> replies.Room:
        """A private room as it stands, without taking a seat in it."""
        return await self._link.call(requests.GetInvitation(code), replies.Room)

    async def catalog(self, mode: str) -> Data:
        """Today's content of a mode."""
        return (await self._link.call(requests.GetCatalog(mode), replies.Catalog)).catalog

    async def fights(
        self,
        mode: str | None = None,
        *,
        finished: bool = False,
        cursor: str | None = None,
        limit: int = 20,
    ) -> replies.Fights:
        """A page of public fights, newest first. Its `next` is the `cursor` of the next page."""
        request = requests.ListFights(mode, finished, cursor=cursor, limit=limit)
        return await self._link.call(request, replies.Fights)

    async def history(
        self, player: str | None = None, *, cursor: str | None = None, limit: int = 20
    ) -> replies.History:
        request = requests.GetHistory(player, cursor=cursor, limit=limit)
        return await self._link.call(request, replies.History)

    async def leaderboard(
        self,
        mode: str,
        *,
        around: str | None = None,
        established: bool = False,
        season: int | None = None,
        cursor: str | None = None,
        limit: int = 20,
    ) -> replies.Leaderboard:
        """From the top, or `around` a player. `established` leaves out provisional ratings."""
        request = requests.GetLeaderboard(
            mode, around, established, season, cursor=cursor, limit=limit
        )
        return await self._link.call(request, replies.Leaderboard)

    async def export(self, fight: str) -> bytes:
        """A finished fight's replay file, as `fracas replay` reads it."""
        reply = await self._link.call(requests.Export(fight), replies.Exported)
        return base64.b64decode(reply.replay)

    async def tournaments(
        self,
        mode: str | None = None,
        *,
        state: State | None = None,
        cursor: str | None = None,
        limit: int = 20,
    ) -> replies.Tournaments:
        request = requests.ListTournaments(mode, state, cursor=cursor, limit=limit)
        return await self._link.call(request, replies.Tournaments)

    async def tournament(self, tournament: str) -> replies.Tournament:
        return await self._link.call(requests.GetTournament(tournament), replies.Tournament)
