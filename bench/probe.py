"""Stalls of a server's loop, seen from outside: a process of its own pings it without pause."""

import itertools
import multiprocessing
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection

from websockets import Subprotocol
from websockets.sync.client import connect

from fracas.engine import FracasError
from fracas.net.wire.codes import JSON

PAUSE_SECONDS = 0.004
LINKS = 8  # They take turns, to stay inside the limit on one connection's requests.


@dataclass
class Probe:
    pipe: Connection
    worst_ms: float | None = None

    def stop(self) -> float:
        """The longest wait for a `pong`, in milliseconds."""
        if self.worst_ms is None:
            self.pipe.send("stop")
            self.worst_ms = float(self.pipe.recv())
        return self.worst_ms


@contextmanager
def probing(url: str) -> Iterator[Probe]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_ping_until_told, args=(url, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        ours.recv()
        yield Probe(ours)
    except (EOFError, BrokenPipeError):
        raise FracasError("the probe lost the server") from None
    finally:
        process.kill()
        process.join()


def _ping_until_told(url: str, pipe: Connection) -> None:
    with ExitStack() as stack:
        links = [
            stack.enter_context(connect(url, subprotocols=[Subprotocol(JSON)], proxy=None))
            for _ in range(LINKS)
        ]
        for link in links:
            link.send('{"type": "hello", "spectate": true}')
            link.recv()
        pipe.send("ready")
        worst = 0.0
        for link in itertools.cycle(links):
            sent = time.perf_counter()
            link.send('{"type": "ping"}')
            link.recv()
            worst = max(worst, time.perf_counter() - sent)
            if pipe.poll(PAUSE_SECONDS):
                break
        pipe.send(worst * 1000)
