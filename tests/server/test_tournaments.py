"""Tournaments on a server in this process, and one through `kill -9`."""

import asyncio
import os
import re
import shlex
import time
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import pytest
from msgspec.structs import replace

from fracas.actors import jobs
from fracas.actors.rulebooks import Rulebook
from fracas.clients import ServerError, connect
from fracas.engine.arena.mode import ArenaMode
from fracas.store import tournaments
from fracas.store.fights import LATEST
from tests.rig.admin import call, with_api
from tests.rig.backend import BACKEND_KEY, KEYS, signed, stored, tables_holding, until_acted
from tests.rig.manual import examples
from tests.rig.server import fracas
from tests.rig.wire import PATIENCE

HOUR_MS = 3_600_000


@pytest.fixture(autouse=True)
def quick_job(monkeypatch):
    monkeypatch.setattr(jobs, "POLL_SECONDS", 0.02)


def cup(**fields):
    later = int(time.time() * 1000) + HOUR_MS
    plan = {"key": "cup", "mode": "arena", "format": "knockout", "break_seconds": 0}
    return plan | {"starts_at_ms": later} | fields


def sql(statement):
    yield statement, ()


class Cup:
    def __init__(self, server, backend, tournament, players):
        self.server, self.backend, self.id, self.players = server, backend, tournament, players
        self.node = server.gateway.services.node

    async def start(self):
        """Bring the time forward, since on a busy machine no fixed wait is sure to be enough."""
        await self.node.store.write(sql("UPDATE tournaments SET starts_at_ms = 0"))

    async def until(self, state):
        async with asyncio.timeout(PATIENCE):
            while True:
                found = await self.backend.ask("tournament", tournament=self.id)
                if found["state"] == state:
                    return found
                await asyncio.sleep(0.02)


@pytest.fixture
def hold(dial):
    @asynccontextmanager
    async def hold(count, flags=(), **fields):
        async with with_api(modes=None, **dict(flags)) as server:
            tournament = (await call(server, "create_tournament", **cup(**fields)))["tournament"]
            players = [await dial(server, name=f"P{number}") for number in range(count)]
            for player in players:
                assert (await player.ask("enter", tournament=tournament))["type"] == "ok"
            yield Cup(server, await dial(server, token=BACKEND_KEY), tournament, players)

    return hold


def verdicts(found):
    return [[(m["seeds"], m["verdict"], m["winner"]) for m in each] for each in found["rounds"]]


async def test_what_cannot_be_created():
    async with with_api(modes=None) as server:
        first = await call(server, "create_tournament", **cup(name="Spring"))
        assert await call(server, "create_tournament", **cup()) == first
        await call(server, "create_tournament", 409, **cup(format="swiss"))
        for fields, cause in [
            ({"mode": "royale"}, "two-sided"),
            ({"format": "league"}, "format"),
            ({"rounds": 3}, "Swiss"),
            ({"starts_at_ms": int(time.time())}, "milliseconds"),
            ({"max_players": 513}, "max_players"),
            ({"name": "x" * 81}, "80"),
        ]:
            refusal = await call(server, "create_tournament", 400, **cup(key="other", **fields))
            assert cause in refusal["message"]
        second = await call(server, "create_tournament", **cup(key="next", mode="duel"))
        top = await call(server, "tournaments", limit=1)
        rest = await call(server, "tournaments", cursor=top["next"])
        listed = [row["tournament"] for row in top["rows"] + rest["rows"]]
        assert listed == [second["tournament"], first["tournament"]]
        assert (await call(server, "tournaments", mode="duel", state="ended"))["rows"] == []


async def test_entering_and_withdrawing(hold, dial):
    async with hold(2, max_players=2) as held:
        (ada, bo), on = held.players, {"tournament": held.id}
        cy = await dial(held.server, token=signed("cy", owns={"arena": ["Cindrel"]}))
        dee = await dial(held.server)
        assert await ada.refusal("create_tournament", **cup()) == "unauthorized"
        assert await held.backend.refusal("enter", **on) == "unauthorized"
        assert await ada.refusal("enter", tournament="none") == "not_found"
        assert await ada.refusal("enter", loadout=["Nobody"], **on) == "bad_loadout"
        assert await cy.refusal("enter", **on) == "bad_loadout"
        assert await dee.refusal("enter", **on) == "full"
        heroes = ["Solenne", "Nerith", "Gravane"]
        assert (await ada.ask("enter", loadout=heroes, **on))["type"] == "ok"
        await bo.ask("withdraw", **on)
        await dee.ask("enter", **on)
        await held.start()
        assert await bo.refusal("enter", **on) == "stale"
        fight = (await ada.take("matched"))["fight"]
        found = await held.until("running")
        assert [row["player"] for row in found["standings"]] == [ada.player, dee.player]
        assert found["rounds"][0][0]["fights"] == [fight]
        state = (await bo.ask("watch", fight=fight))["state"]
        assert [each["name"] for each in state["fighters"] if each["side"] == 0] == heroes

        await call(held.server, "cancel_tournament", **on)
        assert await ada.refusal("tournament", **on) == "not_found"
        assert (await ada.ask("forfeit", fight=fight))["type"] == "ok"


async def test_no_shows_lose_whatever_the_autopilot_does(hold):
    async with hold(4, {"turn_seconds": 0.3}) as held:
        *absent, present = held.players
        for player in absent:
            player.cut()
        await held.start()
        await present.ask("autopilot", fight=(await present.take("matched"))["fight"], on=True)
        found = await held.until("ended")
    assert verdicts(found) == [
        [([1, 4], "no_show", 4), ([2, 3], "no_show", None)],
        [([4], "bye", 4)],
    ]
    assert found["winner"] == present.player
    assert [row["place"] for row in found["standings"]] == [1, 2, 2, 2]


async def test_the_best_rated_is_seeded_first_and_goes_on_when_no_replay_is_left(hold):
    async with hold(2, replays=1) as held:
        ada, bo = held.players
        seats = [{"player": ada.player}, {"player": bo.player}]
        started = await call(
            held.server, "start_fight", key="k", mode="arena", players=seats, rated=True
        )
        await until_acted(started["fight"], bo, ada)
        await ada.ask("forfeit", fight=(await bo.take("matched"))["fight"])
        await held.start()
        sides = []
        for _ in range(2):
            matched = await bo.take("matched")
            sides.append(matched["side"])
            await call(held.server, "abort", fight=matched["fight"])
        found = await held.until("ended")
        assert (sides, verdicts(found), found["winner"]) == (
            [0, 1],
            [[([1, 2], "seed", 1)]],
            bo.player,
        )
        assert await held.node.store.write(tournaments.forget_oldest(0, 9)) == 0
        assert await held.node.store.write(tournaments.forget_oldest(LATEST, 9)) == 1


async def test_the_erased_banned_and_withdrawn_get_no_more_fights(hold, tmp_path):
    async with hold(6, {"db": str(tmp_path / "db")}, format="swiss", rounds=2) as held:
        *_, erased, banned, leaver = players = held.players
        await held.start()
        fights = [(await player.take("matched"))["fight"] for player in players]
        await leaver.ask("withdraw", tournament=held.id)
        await call(held.server, "ban", player=banned.player)
        await call(held.server, "erase", player=erased.player)
        await leaver.ask("forfeit", fight=fights[-1])
        await players[0].ask("forfeit", fight=(await players[0].take("matched"))["fight"])
        found = await held.until("ended")
    assert verdicts(found)[1] == [([1, 2], "won", 2), ([3], "bye", 3)]
    gone = {(row["player"], row["name"]) for row in found["standings"] if row["out"]}
    assert gone == {(None, "Erased player"), (banned.player, "P4"), (leaver.player, "P5")}
    held.db = tmp_path / "db"
    assert not tables_holding(held, erased.player)


@pytest.mark.parametrize("way", ["withdraw", "ban", "erase"])
async def test_one_who_goes_during_a_break_loses_without_a_fight(hold, way):
    async with hold(3, break_seconds=3600, rated=True) as held:
        ada, bo, cy = held.players
        await held.start()
        await cy.ask("forfeit", fight=(await cy.take("matched"))["fight"])
        while len((await held.until("running"))["rounds"]) < 2:
            await asyncio.sleep(0.02)
        if way == "withdraw":
            await ada.ask(way, tournament=held.id)
        else:
            await call(held.server, way, player=ada.player)
        await held.node.store.write(sql("UPDATE tournament_fights SET due_ms = 0"))
        found = await held.until("ended")
        assert len((await call(held.server, "results"))["rows"]) == 1
    assert (verdicts(found)[1], found["winner"]) == ([([1, 2], "no_show", 2)], bo.player)
    assert found["rounds"][1][0]["fights"] == []


async def test_a_full_server_delays_fights_and_a_reload_replaces_a_lost_loadout(hold):
    async with hold(4, {"max_fights": 1}) as held:
        await held.players[0].ask(
            "enter", tournament=held.id, loadout=["Solenne", "Nerith", "Gravane"]
        )
        book = held.node.rulebooks.current["arena"]
        heroes = type(book.content.heroes)(h for h in book.content.heroes if h.name != "Solenne")
        held.node.rulebooks.make_current(
            [Rulebook.of(book.mode, replace(book.content, heroes=heroes))]
        )
        await held.node.store.write(held.node.rulebooks.save())
        await held.start()
        for _ in range(3):
            while not (live := (await held.backend.ask("fights"))["rows"]):
                await asyncio.sleep(0.02)
            [row] = live
            loser = next(p for p in held.players if p.player == row["sides"][1]["player"])
            await loser.ask("forfeit", fight=row["fight"])
        assert (await held.until("ended"))["winner"] == held.players[0].player


async def test_a_mode_that_cannot_start_does_not_hold_a_tournament_up(hold, monkeypatch):
    async with hold(2, format="swiss") as held:
        monkeypatch.setattr(ArenaMode, "start", lambda *_: 1 / 0)
        await held.start()
        assert verdicts(await held.until("ended")) == [[([1, 2], "draw", None)]]


async def give_up(fight):
    with suppress(ServerError):  # It is repeated if a kill takes its answer.
        await fight.forfeit()


async def play_through(client, tournament):
    async for fight in client.tournament_fights(tournament):
        async for prompt in fight.prompts():
            await (prompt.act(prompt.legal[0]) if prompt.number < 4 else give_up(fight))


@pytest.mark.slow
async def test_256_bots_play_a_knockout_to_its_end_through_two_kills(serve):
    server = serve(pace_ms=0, **KEYS)
    async with AsyncExitStack() as stack:
        backend = await stack.enter_async_context(connect(server.url, token=BACKEND_KEY))
        tournament = (await backend.create_tournament(**cup(replays=0))).tournament
        bots = [await stack.enter_async_context(connect(server.url)) for _ in range(256)]
        await asyncio.gather(*(bot.enter(tournament) for bot in bots))
        stored(server, "UPDATE tournaments SET starts_at_ms = 0")
        playing = asyncio.gather(*(play_through(bot, tournament) for bot in bots))
        for finished in 20, 200:
            while stored(server, "SELECT count(finish_no) FROM fights")[0][0] < finished:
                await asyncio.sleep(0.05)
            server.kill()
            await asyncio.to_thread(server.start)
        await playing
        found = await backend.tournament(tournament)
    matches = [match for each in found.rounds for match in each]
    listed = sorted((fight,) for match in matches for fight in match.fights)
    assert (found.state, len(listed)) == ("ended", 255)
    assert listed == stored(server, "SELECT id FROM fights ORDER BY id")
    assert not any(match.absent for match in matches)
    places = Counter(row.place for row in found.standings)
    assert places == {1: 1} | {size + 1: size for size in (1, 2, 4, 8, 16, 32, 64, 128)}


@pytest.mark.slow
async def test_the_manual(hold, tmp_path):
    create, listing, play, bot, show = examples("docs/tournaments.md", "console")[0].splitlines()
    exec(examples("docs/tournaments.md", "python")[0], names := {})
    async with hold(0) as held, connect(held.server.url, name="Sdk") as client:
        env = {"FRACAS_URL": held.server.url, "FRACAS_BACKEND_KEY": BACKEND_KEY}

        async def run(line):
            arguments = shlex.split(line.replace("ID", held.id))[1:]
            options = {"env": os.environ | env | {"FRACAS_CONFIG": str(tmp_path)}, "input": ""}
            done = await asyncio.to_thread(fracas, *arguments, **options)
            assert done.returncode == 0, done.stderr
            return done.stdout

        held.id = (await run(create + " --break-seconds 0")).strip()
        playing = asyncio.gather(run(play), run(bot), names["take_part"](client, held.id))
        while (await client.tournament(held.id)).players < 3 and not playing.done():
            await asyncio.sleep(0.05)
        await held.start()
        transcript, outcomes, found = await playing
        assert re.search(rf"{held.id} +arena +Swiss +ended .* 3 +Spring Cup", await run(listing))
        shown = await run(show)
    headline = f"Spring Cup: Swiss, 3 players, won by {found.standings[0].name}\n"
    assert shown.startswith(headline)
    assert headline in transcript
    fights = [fight for each in found.rounds for match in each for fight in match.fights]
    assert len(fights) == 2
    assert all(fight in shown for fight in fights)
    assert outcomes.split()[0] in fights
