"""Play seeded 20-leek autopilot fights across the tiers, and print what they show.

Times are CPU time. A decision that looks like a new worst is timed again, and the least of its
times is kept, so that neither the garbage collector nor another process is charged to it.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from statistics import mean

from fracas.engine import Action, Dice, Event, FracasError, Turn, View, fighter_in
from fracas.engine.commands import Seat
from fracas.engine.content import load_content
from fracas.engine.offline import bot_fight, play_out
from fracas.engine.royale.catalog import RoyaleContent
from fracas.engine.royale.loadout import TIERS, ready_made
from fracas.engine.royale.mode import RoyaleMode

MODE = RoyaleMode()


class Report:
    def __init__(self, content: RoyaleContent) -> None:
        self.content = content
        self.won = 0
        self.used: Counter[str] = Counter()
        self.summoned: Counter[str] = Counter()
        self.opened: Counter[str] = Counter()
        self.seconds: list[float] = []
        self.rounds: list[int] = []
        self.events: list[int] = []
        self.decisions: list[float] = []
        self.worst = 0.0

    def play(self, number: int) -> None:
        seed = f"report-{number}"
        dice = Dice(f"{seed}/first")
        level = dice.between(*TIERS[number % len(TIERS)])
        loadout = ready_made(self.content, dice.choice(sorted(self.content.builds)), level)
        began = time.thread_time()
        fight = bot_fight(MODE, self.content, seed, [Seat(None, "Bot 1", loadout, bot=True)])
        events = list(play_out(fight, dict.fromkeys(range(MODE.max_players), self._decide)))
        self.seconds.append(time.thread_time() - began)
        self.rounds.append(fight.view["round"])
        self.events.append(len(events))
        for event in events:
            self._count(event, fight.view)

    def show(self) -> None:
        fights, seconds = len(self.seconds), self.seconds
        print(f"{fights} fights, {self.won} ({self.won / fights:.1%}) with a winner")
        print(f"rounds: mean {mean(self.rounds):.1f}, most {max(self.rounds)}")
        print(f"events a fight: mean {mean(self.events):.0f}")
        print(f"CPU a fight: mean {mean(seconds):.2f} s, most {max(seconds):.2f} s")
        print(
            f"{len(self.decisions)} decisions: mean {mean(self.decisions) * 1000:.2f} ms, "
            f"worst {self.worst * 1000:.2f} ms "
            f"({max(self.decisions) * 1000:.2f} ms before timing it again)"
        )
        print("items used:", listed(self.used))
        unused = sorted(self.content.items - self.used.keys())
        print("items never used:", ", ".join(unused) or "none")
        print("bulbs summoned:", listed(self.summoned))
        print("chests opened:", listed(self.opened))

    def _count(self, event: Event, view: View) -> None:
        match event:
            case {"type": "used", "item": item}:
                self.used[item] += 1
            case {"type": "summoned", "sheet": sheet}:
                self.summoned[sheet["name"]] += 1
            case {"type": "defeated", "fighter": fighter}:
                if (sheet := fighter_in(view, fighter))["side"] is None:
                    self.opened[sheet["kind"]] += 1
            case {"type": "fight_ended", "reason": "won"}:
                self.won += 1

    def _decide(self, turn: Turn, dice: Dice) -> Action:
        action, seconds = self._timed(turn, dice)
        self.decisions.append(seconds)
        if seconds > self.worst:
            again = min(self._timed(turn, dice)[1] for _ in range(2))
            self.worst = max(self.worst, min(seconds, again))
        return action

    def _timed(self, turn: Turn, dice: Dice) -> tuple[Action, float]:
        began = time.thread_time()
        action = MODE.autopilot(self.content, turn, dice)
        return action, time.thread_time() - began


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.most_common()) or "none"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Example: python -m bench.royale_report --fights 20"
    )
    parser.add_argument("--fights", type=int, default=200)
    parser.add_argument("--content", type=Path, metavar="DIR")
    options = parser.parse_args()
    if options.fights < 1:
        parser.error("--fights must be 1 or more")
    try:
        report = Report(load_content(MODE, options.content))
    except FracasError as error:
        parser.exit(1, f"{error}\n")
    for number in range(options.fights):
        report.play(number)
    report.show()


if __name__ == "__main__":
    main()
