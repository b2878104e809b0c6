"""Teams, parties, hidden hands and options over real sockets, with the manual's card game."""

import asyncio
import base64
import gzip
import os
import subprocess
import sys

import pytest
from msgspec.structs import replace
from structlog.testing import capture_logs

import fracas.server
from fracas.cli.balance import wording
from fracas.clients import Entrant, connect
from fracas.clients.bots.play import autopilot_for, play
from fracas.engine import Outcome
from fracas.engine.balance.analysis import analyse
from fracas.engine.balance.summary import summarize_fight
from fracas.engine.balance.tally import Study
from fracas.engine.content import load_content
from tests.rig import tandem
from tests.rig.backend import BACKEND_KEY, KEYS, start, stored
from tests.rig.manual import examples
from tests.rig.server import fracas as run
from tests.rig.tandem import Tandem, hands, seated
from tests.rig.wire import eventually


class Raid(Tandem):
    """The four play together, and lose the hard fight."""

    name, team_size, min_players = "raid", 4, 4

    def start(self, content, loadouts, dice, rated, options):
        game = super().start(content, loadouts, dice, rated, options)

        def act(fighter, action):
            game.outcome = Outcome.lost(4) if options.life == 1 else Outcome((1,) * 4)
            return []

        game.act = act
        return game


@pytest.fixture
async def server(monkeypatch):
    for mode in (Tandem(), Raid()):
        tandem.install(monkeypatch, mode)
    flags = {"modes": "tandem,raid,duel", "pace_ms": 0, "turn_seconds": 600, "log_level": "debug"}
    async with fracas.server.serve(port=0, db=":memory:", **flags, **KEYS) as running:
        yield running


@pytest.fixture
async def four(server, dial):
    return [await dial(server) for _ in range(4)]


@pytest.fixture
async def backend(server, dial):
    return await dial(server, token=BACKEND_KEY)


def test_the_manual_shows_all_of_the_package():
    names = "tandem/__init__.py", "test_tandem.py"
    source = "".join((tandem.FOLDER / name).read_text() for name in names)
    steps = examples("docs/card-game.md", "python")
    assert all(step in source for step in steps)
    assert set(source.splitlines()) <= set("\n".join(steps).splitlines())


@pytest.mark.slow
def test_the_packages_own_tests_pass(tmp_path):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", tandem.FOLDER]
    subprocess.run(command, env=os.environ | tandem.installed_in(tmp_path), check=True)


async def test_a_teams_win_is_each_members_win(four, backend):
    fight = await start(backend, "k", *four, mode="tandem", rated=True, options={"life": 6})
    result, *_ = await asyncio.gather(*(wire.play_out(fight) for wire in four))
    assert result["reason"] == "won"
    assert result["winners"] in ([0, 1], [2, 3])
    (listed,) = (await backend.ask("results"))["rows"]
    assert (listed["winners"], listed["options"]) == (result["winners"], {"life": 6})
    assert [side["team"] for side in listed["sides"]] == [0, 0, 1, 1]
    for side, wire in enumerate(four):
        (row,) = (await wire.ask("history"))["rows"]
        assert (row["rating_change"] > 0) == (side in row["winners"])


async def test_the_queue_splits_the_winners_unless_they_are_a_party(four, backend):
    async def walkover():
        fight, by_side = await seated(four)
        assert {*by_side[:2]} in ({*four[:2]}, {*four[2:]})
        for loser in four[2:]:
            await loser.ask("forfeit", fight=fight)
        result = await four[0].ending(fight)
        assert result["reason"] == "forfeit"
        assert {by_side[side] for side in result["winners"]} == {*four[:2]}

    await start(backend, "k", *four, mode="tandem", rated=True)
    await walkover()
    for wire, party in zip([four[0], *four[2:], four[1]], ["owl", None, None, "owl"], strict=True):
        await wire.ask("queue", mode="tandem", key="first", party=party, party_size=party and 2)
    await walkover()
    for wire in four:
        await wire.ask("queue", mode="tandem", key="second")
    _, by_side = await seated(four)
    assert by_side.index(four[0]) // 2 != by_side.index(four[1]) // 2


async def test_a_party_waits_for_all_its_members(four):
    ada, bo, cy, _ = four
    await ada.ask("queue", mode="tandem", party="owl")
    assert await bo.refusal("queue", mode="tandem", party="owl", versus="bots") == "bad_message"
    await bo.ask("queue", mode="tandem", party="owl")
    assert await cy.refusal("queue", mode="tandem", party="owl") == "full"
    (lobby,) = (await cy.ask("lobbies"))["lobbies"]
    assert lobby["waiting"] == 2
    assert "owl" not in str(lobby)
    await ada.ask("leave")
    assert (await cy.ask("lobbies"))["lobbies"] == []
    await cy.ask("queue", mode="tandem", party="owl")
    (lobby,) = (await ada.ask("lobbies"))["lobbies"]
    assert [member["player"] for member in lobby["players"]] == [bo.player, cy.player]


async def test_a_room_shows_its_options_and_seats_players_in_their_teams(four):
    host, friend, rival, _ = four
    room = await host.ask("create", mode="tandem", team=1, options={"life": 9})
    joined = await friend.ask("join", code=room["code"])
    assert (joined["options"], [one["team"] for one in joined["players"]]) == ({"life": 9}, [1, 0])
    await friend.ask("choose_team", team=1)
    assert await rival.refusal("join", code=room["code"], team=1) == "full"
    await rival.ask("join", code=room["code"])
    await host.ask("start")
    fight, _ = await seated([host, friend, rival])
    started = (await host.until(lambda: host.events(fight)))[0]
    players = [side["player"] for side in started["sides"]]
    assert players == [rival.player, None, host.player, friend.player]
    assert (started["options"], started["state"]["fighters"][0]["life"]) == ({"life": 9}, 9)


@pytest.mark.parametrize(
    ("kind", "mode", "fields", "named"),
    [
        ("queue", "tandem", {"party": "owl", "party_size": 3}, "party_size"),
        ("queue", "tandem", {"party_size": 2}, "`party`"),
        ("queue", "duel", {"party": "owl", "party_size": 2}, "party_size"),
        ("create", "tandem", {"team": 2}, "team"),
        ("create", "duel", {"team": 1}, "team"),
        ("create", "tandem", {"options": {"life": 0}}, "options.life"),
        ("create", "tandem", {"options": {"lfe": 5}}, "'lfe'"),
        ("create", "tandem", {"options": "hard"}, "options"),
        ("create", "duel", {"options": {"map": "moor"}}, "options"),
    ],
)
async def test_a_bad_request_names_its_field_and_costs_no_ticket(
    server, dial, kind, mode, fields, named
):
    player = await dial(server)
    await player.ask("queue", mode="tandem")
    error = await player.ask(kind, mode=mode, **fields)
    assert error["code"] == "bad_message"
    assert named in error["message"]
    assert len((await player.ask("lobbies"))["lobbies"]) == 1


async def test_a_hand_reaches_its_player_alone_whenever_it_changes(server, four, backend, dial):
    with capture_logs() as logs:
        fight = await start(backend, "k", *four, mode="tandem")
        for wire in four:
            assert (await wire.take("private"))["seq"] == 1
        spectator = await dial(server, spectate=True)
        for viewer in (spectator, backend):
            await viewer.ask("watch", fight=fight, after=0)
        assert (await spectator.ask("export", fight=fight))["type"] == "error"
        await four[0].ask("unwatch", fight=fight)
        await four[0].ask("watch", fight=fight, after=1)
        await four[0].take("private")
        await asyncio.gather(*(wire.play_out(fight, -1) for wire in four), spectator.ending(fight))
    replay = base64.b64decode((await spectator.ask("export", fight=fight))["replay"])
    for shown in (spectator.received, backend.received, logs, gzip.decompress(replay)):
        assert "'hand': [" not in str(shown)
        assert '"hand":[' not in str(shown)
    for wire in four:
        seen = []
        for message in wire.received:
            if message["type"] == "private":
                seen = message["view"]["hand"]
            elif message["type"] == "prompt" and "card" in message["legal"][0]:
                assert {action["card"] for action in message["legal"]} == set(seen)
        since = hands(wire)[1:]
        assert all(map(list.__ne__, since, since[1:]))


@pytest.mark.parametrize(("divisor", "prize"), [(1, 6), (0, None)], ids=["sound", "faulty"])
async def test_the_last_action_changes_a_hand_too(four, backend, monkeypatch, divisor, prize):
    def private(game, side):
        return {"prize": 6 // divisor if game.outcome else None}

    monkeypatch.setattr(Tandem.start.__globals__["TandemGame"], "private", private)
    fight = await start(backend, "k", *four, mode="raid")
    for wire in four:
        await wire.take("private")
    for result in await asyncio.gather(*(wire.play_out(fight) for wire in four)):
        assert result["reason"] == "won"
    for wire in four:
        *_, last = (each for each in wire.received if each["type"] == "private")
        assert last["view"] == {"prize": prize}


@pytest.mark.parametrize(("life", "reason", "winners"), [(1, "lost", []), (9, "won", [0, 1, 2, 3])])
async def test_a_raid_is_won_or_lost_together_and_unrated(server, four, life, reason, winners):
    async with connect(server.url, token=BACKEND_KEY) as backend:
        players = [Entrant(wire.player) for wire in four]
        fight = await backend.start_fight("raid", players, rated=True, options={"life": life})
    result, *_ = await asyncio.gather(*(wire.play_out(fight) for wire in four))
    assert (result["reason"], result["winners"], result["rated"]) == (reason, winners, False)


async def test_a_party_of_the_sdks_bots_plays_from_its_hands(server):
    async def member():
        async with connect(server.url) as client:
            fight = await client.play("tandem", party="owl", versus="bots")
            await play(fight, await autopilot_for(fight), pytest.fail)
            assert fight.won == (fight.side in (await fight.finished())["winners"])
            return fight.id, fight.side

    (one, side), (same, other) = await asyncio.gather(member(), member())
    assert (one, {side, other}) == (same, {0, 1})


def test_a_balance_report_counts_teams():
    summary = summarize_fight(Tandem(), load_content(Tandem()), "1")
    assert sorted(summary.places) == [1, 2]


def test_a_balance_report_gives_a_raids_clear_rate():
    raid, study = Raid(), Study(1)
    cleared = summarize_fight(raid, load_content(raid), "1")
    for number, summary in enumerate([cleared, cleared, cleared, replace(cleared, places=[2])]):
        study.add(number, [summary])
    facts = dict(wording.facts(analyse(study, raid, "s", [load_content(raid)], [None])))
    assert facts.keys() == {"Cleared", "Actions"}
    assert facts["Cleared"].startswith("75.0% (30.1")


@pytest.mark.slow
async def test_hands_and_options_survive_a_crash_and_the_terminal_plays(serve, dial, tmp_path):
    env = tandem.installed_in(tmp_path) | {"FRACAS_CONFIG": str(tmp_path)}
    server = serve(env=env, modes="tandem", turn_seconds=600, **KEYS)
    four = [await dial(server) for _ in range(4)]
    backend = await dial(server, token=BACKEND_KEY)
    fight = await start(backend, "k", *four, mode="tandem", options={"life": 7})
    await eventually(lambda: all(map(hands, four)))
    host = await dial(server)
    await host.ask("create", mode="tandem", team=1, options={"life": 8})
    await eventually(lambda: stored(server, "SELECT 1 FROM rooms"))
    server.kill()
    server.start()
    room = (await dial(server, token=host.token)).welcome["room"]
    assert (room["options"], room["players"][0]["team"]) == ({"life": 8}, 1)
    back = [await dial(server, token=wire.token) for wire in four]
    for before, wire in zip(four, back, strict=True):
        assert (await wire.ask("watch", fight=fight))["options"] == {"life": 7}
        assert (await wire.take("private"))["view"]["hand"] == hands(before)[-1]
    await asyncio.gather(*(wire.play_out(fight) for wire in back))

    options = ["--private", "--options", '{"life": 5}', "--name", "Ada", "--url", server.url]
    typed = {"input": "team 2\nstart\n1\n", "env": os.environ | env}
    log = (await asyncio.to_thread(run, "play", "tandem", *options, **typed)).stdout
    for words in ("Options: life 5", "against Ada and ", "Only you see: hand [", " win!"):
        assert words in log
    server.stop()
    assert run("replay", fight, "--db", server.db, "--verify", env=os.environ | env).returncode == 0
