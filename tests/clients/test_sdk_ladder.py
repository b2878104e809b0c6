"""Emotes, rating changes, rematches and seasons through the Python SDK."""

from fracas.clients import Entrant, connect
from fracas.server import serve
from tests.rig.backend import BACKEND_KEY
from tests.rig.wire import eventually


async def test_a_fight_with_emotes_leads_to_a_rating_and_a_rematch():
    async with (
        serve(port=0, db=":memory:", modes="duel", backend_key=BACKEND_KEY) as server,
        connect(server.url, token=BACKEND_KEY) as backend,
        connect(server.url) as ada,
        connect(server.url) as bo,
    ):
        entrants = [Entrant(each.welcome.player) for each in (ada, bo)]
        first = await backend.start_fight("duel", entrants, rated=True)
        hers, his = await ada.matched(), await bo.matched()
        his.muted = True
        await hers.emote("oops")
        await his.emote("gg")
        heard = hers.emotes()
        assert [(await anext(heard)).emote for _ in range(2)] == ["oops", "gg"]
        assert (await anext(his.emotes())).emote == "gg"

        await hers.forfeit()
        assert (await his.row()).rating_changes == [-105, 0]
        await backend.new_season()
        (own,) = (await ada.leaderboard("duel", season=1, around=ada.welcome.player, limit=1)).rows
        assert (own.rank, own.rating, own.provisional) == (2, 895, True)

        await ada.rematch(first)
        await eventually(lambda: his.rematch_sides == [0])
        await bo.rematch(first)
        assert (await ada.matched()).id == (await bo.matched()).id != first
