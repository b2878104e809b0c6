"""A plugged-in mode that does what it is told, breaking included."""

import os
import re
import time

from msgspec import Struct

from fracas.engine import Game, Mode, Outcome
from tests.rig.manual import ROOT

ACTIONS = ["wait", "shout", "win", "raise", "raise_once", "unpackable", "break_legal", "misplace"]
_raised_already = []


def installed_in(folder):
    """The environment in which a server finds this mode."""
    info = folder / "faulty-1.dist-info"
    info.mkdir(exist_ok=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: faulty\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[fracas.modes]\nfaulty = {__name__}:Faulty\n")
    return {"PYTHONPATH": f"{folder}:{ROOT}"}


class Content(Struct):
    pass


class FaultyGame(Game):
    def __init__(self, shout):
        self.shout = shout
        self.turns = 0
        self.broken = False

    def opening(self):
        return {"fighters": [{"id": str(side), "kind": "toy", "side": side} for side in (0, 1)]}

    def waiting(self):
        return [str(self.turns % 2)]

    def legal(self, fighter):
        if self.broken:
            raise RuntimeError("legal is broken")
        return [{"do": action} for action in ACTIONS]

    def act(self, fighter, action):
        self.turns += 1
        event = {"type": "did", "do": action["do"], "turn": self.turns}
        match action["do"]:
            case "raise":
                raise RuntimeError("told to")
            case "raise_once" if not _raised_already:
                _raised_already.append(True)
                raise RuntimeError("told to, once")
            case "unpackable":
                event["what"] = object()
            case "break_legal":
                self.broken = True
            case "misplace":
                self.outcome = Outcome((1,))
            case "shout":
                event["noise"] = self.shout * 20_000
            case "win":
                self.outcome = Outcome.won_by(int(fighter))
        return [event]


class Faulty(Mode):
    name = "faulty"
    title = "Faulty"
    content_type = Content

    def loadout(self, content, wish, level):
        if wish == "raise":
            raise RuntimeError("loadout is broken")
        if wish == "backtrack":
            re.fullmatch("(a+)+", "a" * 99 + "b")
        if wish == "sleep":
            time.sleep(3600)
        return {"wish": wish}

    def start(self, content, loadouts, dice, rated):
        if loadouts[0]["wish"] == "cannot start":
            raise RuntimeError("start is broken")
        # Stands for a change in the rules' code between two runs of the server.
        return FaultyGame(os.environ.get("FAULTY_SHOUT", "a"))

    def apply(self, view, event):
        return view

    def autopilot(self, content, turn, dice):
        raise RuntimeError("autopilot is broken")
