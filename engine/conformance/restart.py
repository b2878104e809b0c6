"""Replaying fights in another process, as a restarted server does.

Each process hashes strings differently, so only this can show that a mode depends on a set's order.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

import msgspec

from fracas.engine.commands import Command, Setup
from fracas.engine.conformance.data_checks import Nonconformance
from fracas.engine.conformance.playthrough import Playthrough, rerun
from fracas.engine.mode import Event
from fracas.engine.registry import find_mode

Job = tuple[Any, list[tuple[Setup, list[Command]]]]


def rerun_in_subprocess(
    content: Any, playthroughs: Sequence[Playthrough]
) -> list[list[list[Event]]]:
    job: Job = (
        msgspec.to_builtins(content),
        [(playthrough.setup, playthrough.commands) for playthrough in playthroughs],
    )
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    child = subprocess.run(
        [sys.executable, "-c", f"from {__name__} import answer; answer()"],
        input=msgspec.msgpack.encode(job),
        capture_output=True,
        env=os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
    if child.returncode:
        raise Nonconformance(f"a new process failed:\n{child.stderr.decode(errors='replace')}")
    fights: list[list[list[Event]]] = msgspec.msgpack.decode(child.stdout)
    return fights


def answer() -> None:
    # A mode may print.
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    stored, fights = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Job)
    mode = find_mode(fights[0][0].mode)
    content = msgspec.convert(stored, mode.content_type)
    results.write(msgspec.msgpack.encode([list(rerun(mode, content, *each)) for each in fights]))
    results.flush()
