"""What the time limit on a call into a mode counts, and where it strikes."""

import asyncio
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from fracas.actors import watchdog
from fracas.actors.watchdog import limiting_mode_calls
from fracas.engine.guard import OverLimitError, guarded
from tests.rig.faulty_mode import Faulty

MODE = Faulty()


@pytest.fixture(autouse=True)
def _short_limits(monkeypatch):
    monkeypatch.setattr(watchdog, "TICK_SECONDS", 0.005)
    monkeypatch.setattr(watchdog, "MAX_CPU_SECONDS", 0.03)
    monkeypatch.setattr(watchdog, "MAX_WAIT_SECONDS", 1)


def work(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def swallow_once():
    with suppress(BaseException):
        work(60)


def swallow_often():
    for _ in range(5):
        swallow_once()


def poll():
    while True:
        time.sleep(0.001)


@pytest.mark.parametrize("hook", [swallow_once, swallow_often, poll])
def test_a_mode_cannot_catch_or_sleep_its_way_past_the_limit(hook):
    with limiting_mode_calls():
        with pytest.raises(OverLimitError, match="the mode faulty was over its time limit"):
            guarded(MODE, hook)
        assert guarded(MODE, abs, -1) == 1


def test_neither_many_short_calls_nor_other_code_nor_waiting_for_a_cpu_count():
    with limiting_mode_calls():
        for _ in range(20):
            guarded(MODE, work, 0.005)
        work(0.1)
        guarded(MODE, time.sleep, 0.1)


def test_a_mode_that_keeps_looping_gets_less_time_and_other_modes_do_not(monkeypatch):
    class Other(Faulty):
        pass

    monkeypatch.setattr(watchdog, "MAX_WAIT_SECONDS", 60)
    monkeypatch.setattr(watchdog, "TICK_SECONDS", 0.1)
    with limiting_mode_calls():
        for _ in range(watchdog.STRIKES):
            with pytest.raises(OverLimitError):
                guarded(MODE, work, 60)
        monkeypatch.setattr(watchdog, "MAX_CPU_SECONDS", 0.5)
        guarded(Other(), work, 0.3)
        with pytest.raises(OverLimitError):
            guarded(MODE, work, 0.45)


def test_the_limit_outlasts_another_server_on_the_thread():
    with limiting_mode_calls():
        with limiting_mode_calls():
            pass
        with pytest.raises(OverLimitError):
            guarded(MODE, work, 60)


def test_an_interruption_never_lands_outside_its_call(monkeypatch):
    monkeypatch.setattr(watchdog, "TICK_SECONDS", 0.0001)
    monkeypatch.setattr(watchdog, "MAX_WAIT_SECONDS", 0)
    dice, interrupted = random.Random(1), 0
    with limiting_mode_calls():
        while interrupted < 100:
            try:
                guarded(MODE, time.sleep, dice.uniform(0, 0.001))
            except OverLimitError:
                interrupted += 1
            work(0.0001)


def test_a_pause_of_the_process_does_not_count():
    program = """
import os, signal, time
from fracas.actors import watchdog
from fracas.engine.guard import guarded
watchdog.TICK_SECONDS, watchdog.MAX_CPU_SECONDS, watchdog.MAX_WAIT_SECONDS = 0.02, 0.1, 0.5
def hook():
    time.sleep(0.05)
    os.kill(os.getpid(), signal.SIGSTOP)
    time.sleep(0.05)
with watchdog.limiting_mode_calls():
    guarded(None, hook)
"""
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        os.waitpid(process.pid, os.WUNTRACED)
        time.sleep(1)
        process.send_signal(signal.SIGCONT)
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("raised", "seen"),
    [(KeyboardInterrupt, KeyboardInterrupt), (asyncio.CancelledError, RuntimeError)],
)
def test_only_ctrl_c_passes_as_it_is(raised, seen):
    def hook():
        raise raised

    with pytest.raises(seen):
        guarded(MODE, hook)
