"""Clocks and presence in the Python SDK, and as the terminal words them."""

import asyncio

import pytest

from fracas.cli.options import parse_clock
from fracas.clients import Clock, FracasError, connect
from fracas.clients.terminal.clocks import clock_in_words, status_line
from fracas.server import serve


async def until(fight, condition):
    async with asyncio.timeout(60):
        while not condition():
            await fight.changed()


async def test_a_player_sees_its_rivals_clock_and_its_rival_leave():
    clock = Clock(86_400, bank_seconds=7200)
    async with serve(port=0, db=":memory:") as server, connect(server.url, name="Ann") as ann:
        room = await ann.create_room("duel", clock=clock)
        async with connect(server.url, name="Bob") as bob:
            assert (await bob.join_room(room.code)).clock == clock
            fight = await ann.matched()
            await until(fight, lambda: fight.open_prompts)
            assert [one.side for one in fight.clocks] == [0, 1]
            await fight.open_prompts[0].act(fight.open_prompts[0].legal[0])
            await until(fight, lambda: len(fight.clocks) == 1)
        await until(fight, lambda: fight.offline == {1})
        before = fight.clocks[0].ms_left
        await asyncio.sleep(0.02)
        assert 86_400_000 < fight.clocks[0].ms_left < before
        assert status_line(fight).plain.startswith("Ann: bank 2 h · Bob: offline, 1 d ")


def test_the_clock_flag_reads_seconds_and_names_what_is_wrong():
    assert clock_in_words(parse_clock("259200")) == "3 d a turn"
    assert clock_in_words(parse_clock("5, 600,2.5")) == "5 s a turn, 10 min bank, +3 s"
    with pytest.raises(FracasError, match="bank_seconds"):
        parse_clock("30,lots")
