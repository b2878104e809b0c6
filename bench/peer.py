"""Installing the Colyseus peer, checking that it plays our rules, and starting it."""

import json
import os
import shutil
import subprocess
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from bench.process import BUILD, Server, serving
from fracas.engine import FracasError
from fracas.engine.arena.catalog import ArenaContent
from fracas.engine.arena.mode import ArenaMode
from fracas.engine.commands import Act, Start
from fracas.engine.dice import Dice
from fracas.engine.offline import bot_fight

FOLDER = Path(__file__).parent / "colyseus"
OLDEST_NODE = (22, 18)  # The first that runs TypeScript unaided.
COMPARED_FIGHTS = 100


@cache
def node() -> str:
    """The PATH's Node if it is new enough, or else one from conda-forge, kept under build/."""
    if (found := shutil.which("node")) and node_version(found) >= OLDEST_NODE:
        return found
    own = BUILD / "node/bin/node"
    if not own.exists():
        if not shutil.which("micromamba"):
            raise FracasError("the peer needs Node 22.18 or later, or micromamba to install it")
        prefix = f"--prefix={own.parents[1]}"
        subprocess.run(
            ["micromamba", "create", "-qy", prefix, "-c", "conda-forge", "nodejs=22"], check=True
        )
    return str(own)


def node_version(program: str) -> tuple[int, ...]:
    text = subprocess.check_output([program, "--print", "process.versions.node"], text=True)
    return tuple(map(int, text.split("-")[0].split(".")))


def install() -> str:
    """Install what is missing, and name the versions."""
    lock, installed = FOLDER / "package-lock.json", FOLDER / "node_modules/.package-lock.json"
    path = f"{Path(node()).parent}{os.pathsep}{os.environ['PATH']}"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        subprocess.run(
            ["npm", "ci", "--loglevel=error", "--no-audit", "--no-fund"],
            cwd=FOLDER,
            env=os.environ | {"PATH": path},
            check=True,
        )
    version = json.loads(lock.read_text())["packages"]["node_modules/@colyseus/core"]["version"]
    return f"Colyseus {version} on Node {'.'.join(map(str, node_version(node())))}"


def check_rules(content: ArenaContent) -> None:
    """Given the same dice and actions, the peer must make the same prompts and events."""
    fights = [_random_fight(content, str(seed)) for seed in range(COMPARED_FIGHTS)]
    script = msgspec.json.encode({"content": content, "fights": [given for given, _ in fights]})
    played = json.loads(subprocess.check_output([node(), FOLDER / "rehearse.ts"], input=script))
    for (given, ours), theirs in zip(fights, played, strict=True):
        if theirs != json.loads(json.dumps(ours)):
            raise FracasError(f"the peer's rules differ from the engine's, on seed {given['seed']}")


def colyseus(folder: Path, content: ArenaContent, batch_ms: int) -> AbstractContextManager[Server]:
    content_file = folder / "content.json"
    content_file.write_bytes(msgspec.json.encode(content))
    settings = {"NODE_ENV": "production", "CONTENT": str(content_file), "BATCH_MS": str(batch_ms)}
    return serving([node(), "--expose-gc", str(FOLDER / "server.ts")], folder, settings)


def _random_fight(content: ArenaContent, seed: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """What the peer needs to play a fight, and what must come of it."""
    fight, dice = bot_fight(ArenaMode(), content, seed), Dice(f"{seed}/actions")
    opening = fight.play(Start())[0]["state"]
    actions, turns = [], []
    while fight.result is None:
        ((fighter, prompt),) = fight.prompts.items()
        sheet = next(each for each in fight.view["fighters"] if each["id"] == fighter)
        legal = fight.turn(fighter).legal
        actions.append(dice.choice(legal))
        events = fight.play(Act(prompt, fighter, actions[-1], "player"))
        events = [event for event in events if event is not fight.result]
        turns.append({"sheet": sheet, "legal": legal, "events": events})
    heroes = {hero.name: hero for hero in content.heroes}
    teams = [[heroes[name] for name in seat.loadout["heroes"]] for seat in fight.setup.seats]
    return (
        {"seed": seed, "teams": teams, "actions": actions},
        {"opening": opening, "turns": turns, "winner": fight.result["winner"]},
    )
