"""Creating, entering and reading tournaments. `actors/tournaments.py` runs them."""

from msgspec.structs import asdict, replace

from fracas.actors import log
from fracas.actors.node import Node
from fracas.actors.rulebooks import new_fight_id
from fracas.engine.clock import DAY
from fracas.engine.tournament.bracket import Bracket, Plan
from fracas.engine.tournament.standings import champion, standings
from fracas.net.auth import checked_name
from fracas.net.codec import plain
from fracas.net.errors import RequestError
from fracas.net.handlers import lookup
from fracas.net.services import Caller, Services
from fracas.net.wire import replies, requests
from fracas.store import entrants, fights, tournaments
from fracas.store.tournaments import Tournament

MAX_NAME_LENGTH = 80


async def create(
    services: Services, caller: Caller, request: requests.CreateTournament
) -> replies.Tournament:
    store = services.node.store
    # A retry is answered before any check, as the content may have changed since.
    while not (tournament := await store.read(tournaments.created_by(request.key))):
        new = Tournament(new_fight_id(), _plan(services, request), request.starts_at_ms)
        await store.write(tournaments.create(request.key, new))
        log.info("tournament created", tournament=new.id, mode=request.mode)
    reply = await described(services.node, tournament)
    if (reply.mode, reply.format) != (request.mode, request.format):
        raise RequestError(
            "conflict", f"that key has created the tournament {tournament}, of another kind"
        )
    return reply


async def cancel(
    services: Services, caller: Caller, request: requests.CancelTournament
) -> replies.Ok:
    changed = await services.node.store.write(tournaments.delete(request.tournament))
    log.info("tournament cancelled", tournament=request.tournament, changed=changed)
    return replies.Ok()


async def enter(services: Services, caller: Caller, request: requests.Enter) -> replies.Ok:
    node, player = services.node, caller.player
    found = await _find(services.node, request.tournament)
    book = lookup.rulebook(services, found.plan.mode)
    level = request.level if caller.identity.level is None else caller.identity.level
    lookup.check_owned(caller, book, lookup.loadout(services, book, request.loadout, level))
    wish = plain(request.loadout, services.limits.max_nesting)
    query = tournaments.enter(found.id, player.id, wish, level, node.runtime.unix_ms())
    entered = await node.store.write(query)
    if entered is None:
        raise RequestError("stale", "that tournament has already started")
    if not entered:
        raise RequestError("full", f"that tournament takes {found.plan.max_players} players")
    return replies.Ok()


async def withdraw(services: Services, caller: Caller, request: requests.Withdraw) -> replies.Ok:
    player = caller.player
    found = await _find(services.node, request.tournament)
    await services.node.store.write(tournaments.withdraw(found.id, player.id))
    return replies.Ok()


async def describe(
    services: Services, caller: Caller, request: requests.GetTournament
) -> replies.Tournament:
    return await described(services.node, request.tournament)


async def listing(
    services: Services, caller: Caller, request: requests.ListTournaments
) -> replies.Tournaments:
    limit, before = request.page_size, (fights.LATEST, "")
    if request.mode is not None:
        lookup.rulebook(services, request.mode)
    if request.cursor:
        starts_at_ms, tournament = lookup.cursor_parts(request.cursor, 2)
        before = (lookup.cursor_number(starts_at_ms), tournament)
    query = tournaments.page(request.mode, request.state, before, limit + 1)
    rows = [_row(*each) for each in await services.node.store.read(query)]
    cursors = [f"{row.starts_at_ms}:{row.tournament}" for row in rows]
    return replies.Tournaments(rows[:limit], lookup.next_cursor(cursors, limit))


def _plan(services: Services, request: requests.CreateTournament) -> Plan:
    book = lookup.rulebook(services, request.mode)
    mode = book.mode
    if mode.team_size > 1 or not mode.min_players <= 2 <= mode.max_players:
        raise RequestError("bad_message", f"a tournament needs a two-sided mode, not {mode.name}")
    if request.rounds and request.format == "knockout":
        raise RequestError("bad_message", "only a Swiss tournament can choose its `rounds`")
    if request.starts_at_ms < services.node.runtime.unix_ms() - DAY * 1000:
        raise RequestError("bad_message", "starts_at_ms is long past: give Unix milliseconds")
    name = f"{mode.title} {'Swiss' if request.format == 'swiss' else 'knockout'}"
    if request.name is not None:
        name = checked_name(request.name, MAX_NAME_LENGTH)
    optional = "rounds", "max_players", "replays", "break_seconds", "rated"
    chosen = {field: value for field in optional if (value := getattr(request, field)) is not None}
    terms = lookup.terms(services, book, request)
    return Plan(name, mode.name, request.format, terms=terms, **chosen)


async def _find(node: Node, tournament: str) -> Tournament:
    found = await node.store.read(tournaments.by_id(tournament))
    if found is None:
        raise RequestError("not_found", "there is no such tournament")
    return found


async def described(node: Node, tournament: str) -> replies.Tournament:
    found = await _find(node, tournament)
    plan, bracket = found.plan, found.bracket
    field = await node.store.read(entrants.of(tournament, node.runtime.unix_ms()))
    if found.state == "open":
        field = dict(enumerate((each for each in field.values() if not each.gone), 1))
        bracket = Bracket(len(field))
    elif len(field) < bracket.players:
        raise RequestError("not_found", "that tournament has just been cancelled")
    # A fight is shown once it can be watched.
    hidden = await node.store.read(tournaments.unopened(tournament))
    rounds = [
        [replace(m, fights=m.fights[:-1]) if hidden.intersection(m.fights) else m for m in matches]
        for matches in bracket.rounds
    ]
    table = standings(plan.format, bracket)
    winner = champion(table) if found.state == "ended" else None
    rows = [
        replies.StandingRow(
            **asdict(each) | {"out": each.out or (field[each.seed].gone and each.seed != winner)},
            player=field[each.seed].player,
            name=field[each.seed].name,
        )
        for each in table
    ]
    return replies.Tournament(
        **asdict(_row(found, bracket.players)),
        rated=plan.rated,
        options=plan.terms.options,
        clock=plan.terms.clock,
        planned_rounds=plan.rounds_for(bracket.players),
        rounds=rounds,
        standings=rows,
        winner=field[winner].player if winner else None,
    )


def _row(tournament: Tournament, players: int) -> replies.TournamentRow:
    plan = tournament.plan
    return replies.TournamentRow(
        tournament.id,
        plan.name,
        plan.mode,
        plan.format,
        tournament.state,
        tournament.starts_at_ms,
        players,
        plan.max_players,
    )
