"""What each request does. A handler returns the reply, or None if it sees to that itself."""

from collections.abc import Awaitable, Callable
from typing import Any

from fracas.net.errors import RequestError
from fracas.net.handlers import backend, fights, greeting, listings, lobby
from fracas.net.session import Session
from fracas.net.wire import requests
from fracas.net.wire.replies import Reply

_HANDLERS: dict[type, Callable[[Session, Any], Awaitable[Reply | None]]] = {
    requests.Hello: greeting.hello,
    requests.Ping: greeting.ping,
    requests.ListModes: listings.modes,
    requests.GetCatalog: listings.catalog,
    requests.ListFights: listings.list_fights,
    requests.GetHistory: listings.history,
    requests.GetLeaderboard: listings.leaderboard,
    requests.ListLobbies: lobby.lobbies,
    requests.Queue: lobby.queue,
    requests.Create: lobby.create,
    requests.Join: lobby.join,
    requests.StartRoom: lobby.start,
    requests.Leave: lobby.leave,
    requests.Watch: fights.watch,
    requests.Unwatch: fights.unwatch,
    requests.Act: fights.act,
    requests.Order: fights.order,
    requests.Forfeit: fights.forfeit,
    requests.Autopilot: fights.autopilot,
    requests.Export: fights.export,
    requests.StartFight: backend.start_fight,
    requests.GetResults: backend.results,
    requests.Erase: backend.erase,
}


async def serve(session: Session, request: requests.AnyRequest) -> Reply | None:
    if session.identity is None and not isinstance(request, requests.Hello):
        raise RequestError("unauthorized", "say hello first")
    return await _HANDLERS[type(request)](session, request)
