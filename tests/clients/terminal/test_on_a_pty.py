"""The full screens, read through a terminal emulator at 80×24."""

import fcntl
import os
import re
import select
import signal
import subprocess
import termios
import time

import pyte
import pytest

from tests.rig.server import FRACAS

LEAVE_FULL_SCREEN, HIDE_CURSOR, SHOW_CURSOR = b"\x1b[?1049l", b"\x1b[?25l", b"\x1b[?25h"


class Terminal:
    def __init__(self, arguments, all_terminals):
        self.all_terminals = all_terminals
        self.keys, self.tty = os.openpty()
        termios.tcsetwinsize(self.tty, (24, 80))
        self.settings = termios.tcgetattr(self.tty)
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.process = subprocess.Popen(
            [FRACAS, *arguments],
            stdin=self.tty,
            stdout=self.tty,
            stderr=self.tty,
            env=os.environ | {"TERM": "xterm-256color"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def read(self):
        while select.select([self.keys], [], [], 0.02)[0]:
            chunk = os.read(self.keys, 65536)
            self.output += chunk
            self.stream.feed(chunk)

    def until(self, condition):
        give_up = time.monotonic() + 60
        while not (found := condition()):
            assert time.monotonic() < give_up, self.text
            for terminal in self.all_terminals:
                terminal.read()
        return found

    def shows(self, pattern):
        return self.until(lambda: re.search(pattern, self.text))

    def type(self, keys):
        os.write(self.keys, keys.encode())

    def ends_cleanly(self, code):
        self.until(lambda: self.process.poll() is not None)
        self.read()
        assert self.process.returncode == code, self.text
        assert b"Traceback" not in self.output
        assert termios.tcgetattr(self.tty) == self.settings
        last_words = self.output[self.output.rindex(HIDE_CURSOR) :]
        assert LEAVE_FULL_SCREEN in last_words
        assert SHOW_CURSOR in last_words


@pytest.fixture
def terminal():
    opened = []

    def start(server, *arguments):
        opened.append(Terminal([*arguments, "--url", server.url], opened))
        return opened[-1]

    yield start
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.keys)
        os.close(each.tty)


@pytest.mark.slow
def test_two_bare_players_meet_while_a_third_watches(serve, terminal):
    server = serve(turn_seconds=150)
    watcher, first = terminal(server, "watch"), terminal(server, "play", "arena")
    watcher.shows("Waiting for the next fight")
    first.shows("Pick 3 heroes")
    second = terminal(server, "play", "arena")
    first.type("1 1 2\n")
    first.shows("3 different heroes")
    first.type("4 5 9\x7f6\x1b[A\n")
    first.shows("In the queue")
    second.shows("Pick 3 heroes")
    second.type("\n")

    for each in (first, second, watcher):
        each.shows(r"FRACAS.*round 1.*● online")
        each.shows(r"Solenne.*\n.*█+ +(\d+)/\1")
    mover = first.until(lambda: next((t for t in (first, second) if "Your turn" in t.text), None))
    other = second if mover is first else first
    clock = mover.shows(r"Your turn.* (\d+) s")[1]
    mover.shows(rf"Your turn.* (?!{clock} )\d+ s")
    mover.shows(r"4 \w+ on .*\n.* An attack follows")
    other.type("1\n")
    other.shows("it is not your turn")
    mover.type("2\n")
    watcher.shows(r"casts .*\n.* hits ")
    other.shows("Your turn")

    server.kill()
    other.shows("reconnecting")
    server.start()
    other.shows("● online")
    other.type("\x03")
    other.ends_cleanly(130)
    other = terminal(server, "play", "arena")
    other.shows("resumed as")
    other.shows("Your turn")
    other.type("auto\n")
    mover.shows("hands over to the autopilot")
    other.shows("take the controls back")
    other.type("auto\n")
    mover.shows("takes the controls back")

    mover.type("forfeit\n")
    mover.ends_cleanly(0)
    other.ends_cleanly(0)
    assert re.search(r"You lose\. Rating -\d+", mover.text)
    assert re.search(r"You win! Rating \+\d+", other.text)
    watcher.until(lambda: b"wins by forfeit" in watcher.output)
    watcher.process.send_signal(signal.SIGTERM)
    watcher.ends_cleanly(143)

    replay = terminal(server, "watch", mover.shows(r"fracas watch (\S+)")[1])
    replay.ends_cleanly(0)
    assert b"replay" in replay.output
    assert "wins by forfeit" in replay.text
