"""The requests that need the backend's key. They are methods of `Client`."""

from collections.abc import Sequence

from fracas.clients.sdk.link import Link, new_key
from fracas.engine import Clock, Data
from fracas.engine.tournament.bracket import Format
from fracas.net.wire import replies, requests
from fracas.net.wire.requests import Entrant


class BackendRequests:
    welcome: replies.Welcome
    _link: Link

    async def start_fight(
        self,
        mode: str,
        players: Sequence[Entrant],
        *,
        key: str | None = None,
        rated: bool = False,
        private: bool = False,
        options: Data | None = None,
        clock: Clock | None = None,
    ) -> str:
        """Returns the fight's id. Give your own `key` to make a retry safe across your restarts."""
        request = requests.StartFight(
            key or new_key(), mode, list(players), rated, private, options, clock=clock
        )
        return (await self._link.call(request, replies.Started)).fight

    async def results(self, *, cursor: str | None = None, limit: int = 20) -> replies.Results:
        """Finished fights, oldest first. Store the page's `next` with what you grant for it."""
        request = requests.GetResults(cursor=cursor, limit=limit)
        return await self._link.call(request, replies.Results)

    async def new_season(self, mode: str | None = None, *, key: str | None = None) -> None:
        """Start a mode's ratings again, or every mode's. A `key` works as in `start_fight`."""
        await self._link.call(requests.NewSeason(key or new_key(), mode), replies.Ok)

    async def create_tournament(
        self,
        mode: str,
        format: Format,  # noqa: A002
        starts_at_ms: int,
        *,
        key: str | None = None,
        name: str | None = None,
        rounds: int | None = None,
        max_players: int | None = None,
        replays: int | None = None,
        break_seconds: float | None = None,
        rated: bool = False,
        options: Data | None = None,
        clock: Clock | None = None,
    ) -> replies.Tournament:
        """A `key` works as in `start_fight`."""
        plan = name, rounds, max_players, replays, break_seconds, rated, options, clock
        request = requests.CreateTournament(key or new_key(), mode, format, starts_at_ms, *plan)
        return await self._link.call(request, replies.Tournament)

    async def cancel_tournament(self, tournament: str) -> None:
        await self._link.call(requests.CancelTournament(tournament), replies.Ok)

    async def erase(self, player: str) -> None:
        await self._link.call(requests.Erase(player), replies.Ok)

    async def reload(self) -> None:
        """Have every node read its content folder again. Bad content raises `ServerError`."""
        await self._link.call(requests.Reload(), replies.Ok)

    async def inspect(self, fight: str) -> replies.Inspection:
        return await self._link.call(requests.Inspect(fight), replies.Inspection)

    async def abort(self, fight: str) -> None:
        await self._link.call(requests.Abort(fight), replies.Ok)

    async def void(self, fight: str) -> None:
        await self._link.call(requests.Void(fight), replies.Ok)

    async def ban(
        self, player: str, *, seconds: float | None = None, reason: str | None = None
    ) -> None:
        await self._link.call(requests.Ban(player, seconds, reason), replies.Ok)

    async def unban(self, player: str) -> None:
        await self._link.call(requests.Unban(player), replies.Ok)

    async def rename(self, player: str, name: str) -> None:
        await self._link.call(requests.Rename(player, name), replies.Ok)

    async def drain(self, node: str | None = None) -> None:
        # The node is always named, since a retry may reach another.
        await self._link.call(requests.Drain(node or self.welcome.node), replies.Ok)
