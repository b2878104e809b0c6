"""What each request does. A handler is `(services, caller, request) → reply`, and has no socket.

To add a request, write its struct in `wire/requests.py` and its handler, and list both below.
`Session` itself serves `hello`, `ping`, `watch`, `unwatch` and `act`, which need the connection.
"""

from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

from fracas.net.errors import RequestError
from fracas.net.handlers import backend, fights, listings, lobby, operator, tournaments
from fracas.net.services import Caller, Services
from fracas.net.wire import requests
from fracas.net.wire.replies import Reply

Handlers: TypeAlias = dict[
    type[requests.Request], Callable[[Services, Caller, Any], Awaitable[Reply]]
]

FOR_ANYONE: Handlers = {
    requests.ListModes: listings.modes,
    requests.GetCatalog: listings.catalog,
    requests.ListFights: listings.list_fights,
    requests.GetHistory: listings.history,
    requests.GetLeaderboard: listings.leaderboard,
    requests.GetResult: listings.result,
    requests.ListLobbies: lobby.lobbies,
    requests.ListTournaments: tournaments.listing,
    requests.GetTournament: tournaments.describe,
    requests.GetInvitation: lobby.invitation,
    requests.Export: fights.export,
}
FOR_PLAYERS: Handlers = {
    requests.Queue: lobby.queue,
    requests.Create: lobby.create,
    requests.Join: lobby.join,
    requests.ChooseTeam: lobby.choose_team,
    requests.StartRoom: lobby.start,
    requests.Rematch: lobby.rematch,
    requests.SendEmote: fights.emote,
    requests.Leave: lobby.leave,
    requests.Enter: tournaments.enter,
    requests.Withdraw: tournaments.withdraw,
    requests.Order: fights.order,
    requests.Forfeit: fights.forfeit,
    requests.Autopilot: fights.autopilot,
}
FOR_BACKEND: Handlers = {
    requests.StartFight: backend.start_fight,
    requests.GetResults: backend.results,
    requests.NewSeason: backend.new_season,
    requests.CreateTournament: tournaments.create,
    requests.CancelTournament: tournaments.cancel,
    requests.Erase: backend.erase,
    requests.Inspect: operator.inspect,
    requests.Abort: operator.abort,
    requests.Void: operator.void,
    requests.Ban: operator.ban,
    requests.Unban: operator.unban,
    requests.Rename: operator.rename,
    requests.Drain: operator.drain,
    requests.Reload: backend.reload,
}
HANDLERS = FOR_ANYONE | FOR_PLAYERS | FOR_BACKEND


async def serve(services: Services, caller: Caller, request: requests.Request) -> Reply:
    """Run a request's handler. `errors.error_reply` turns whatever this raises into a reply."""
    if type(request) in FOR_BACKEND and not caller.identity.backend:
        raise RequestError("unauthorized", "only the backend can do that: say hello with its key")
    return await HANDLERS[type(request)](services, caller, request)
