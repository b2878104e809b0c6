import os
import subprocess
import sys

import pytest
from msgspec.structs import replace

from fracas.actors import uptime
from fracas.actors.feed.players import PlayerFeed
from fracas.actors.fight import timekeeper
from fracas.actors.fight.arena import Arena
from fracas.actors.fight.clocks import Clocks
from fracas.actors.messages import DONE, Batch, no_reply
from fracas.store import packs, results
from tests.rig.manual import ROOT
from tests.simulation.world import simulate

SEEDS = 300


@pytest.mark.parametrize("seeds", [range(20), pytest.param(range(20, 100), marks=pytest.mark.slow)])
def test_the_promises_hold(seeds):
    assert sum(simulate(seed)[0] for seed in seeds) > 1000


def test_a_seed_gives_the_same_run_in_another_process():
    command = [sys.executable, "-m", "tests.simulation", "7"]
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    printed = subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
    assert simulate(7)[1] in printed
    assert simulate(8)[1] not in printed


def acknowledge_before_the_commit(monkeypatch):
    submit = Arena._submit

    def hasty(self, append, reply):
        if not append.new_fight:
            reply(DONE)
            reply = no_reply
        submit(self, append, reply)

    monkeypatch.setattr(Arena, "_submit", hasty)


def resume_from_the_start_of_an_entry(monkeypatch):
    monkeypatch.setattr(Batch, "after", lambda self, seq: self)


def rate_again_when_a_commit_is_retried(monkeypatch):
    record = results.record

    def forgetful(appends):
        for item in appends:
            yield "UPDATE fights SET finish_no = NULL WHERE id = $1", (item.fight,)
        return (yield from record(appends))

    monkeypatch.setattr(results, "record", forgetful)


def pack_no_prompts(monkeypatch):
    body = packs._body
    monkeypatch.setattr(packs, "_body", lambda all_: body([replace(e, prompt=None) for e in all_]))


def show_every_hand_to_every_player(monkeypatch):
    def careless(self, message):
        for subscriber in self._live:
            subscriber.private(message)

    monkeypatch.setattr(PlayerFeed, "_pass_on_private", careless)


def refill_the_clocks_at_a_restart(monkeypatch):
    monkeypatch.setattr(Clocks, "restore", lambda self, saved: None)


def run_the_clocks_with_nobody_connected(monkeypatch):
    monkeypatch.setattr(timekeeper, "UNATTENDED_TURNS", 0)


def charge_a_pause_to_the_players(monkeypatch):
    monkeypatch.setattr(uptime, "PAUSE_SECONDS", 60)
    monkeypatch.setattr(uptime, "LONG_PAUSE_SECONDS", 60)


def keep_presence_from_the_players(monkeypatch):
    monkeypatch.setattr(PlayerFeed, "_show_presence", lambda self, news: None)


@pytest.mark.parametrize(
    ("plant", "symptom"),
    [
        (refill_the_clocks_at_a_restart, "refilled a clock"),
        (run_the_clocks_with_nobody_connected, "should have stood"),
        (charge_a_pause_to_the_players, "should have stood"),
        (keep_presence_from_the_players, "wrong about presence"),
        (acknowledge_before_the_commit, "acknowledged before it was on disk"),
        (resume_from_the_start_of_an_entry, "skipped or repeated"),
        (rate_again_when_a_commit_is_retried, "not counted exactly once"),
        (pack_no_prompts, "a repeat"),
        (show_every_hand_to_every_player, "a hand was not the player's"),
    ],
)
def test_it_catches_a_planted_bug(monkeypatch, plant, symptom):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=symptom):
        list(map(simulate, range(SEEDS)))
