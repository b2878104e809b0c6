"""Play seeded 20-leek autopilot fights across the tiers, and print what they show.

python bench/royale_report.py [--fights 200] [--content DIR]

Times are CPU time. A decision that looks like a new worst is timed again, and the least of its
times is kept, so that neither the garbage collector nor another process is charged to it.
"""

import argparse
import json
import statistics
import time
from collections import Counter, defaultdict
from pathlib import Path

from fracas.engine.commands import Seat
from fracas.engine.content import load_content
from fracas.engine.dice import Dice
from fracas.engine.offline import bot_fight, play_out
from fracas.engine.royale.loadout import TIERS, ready_made, tier_of
from fracas.engine.royale.mode import RoyaleMode

MODE = RoyaleMode()


class Report:
    def __init__(self, content):
        self.content = content
        self.reasons = Counter()
        self.used = Counter()
        self.summoned = Counter()
        self.opened = Counter()
        self.entered = defaultdict(Counter)
        self.won = defaultdict(Counter)
        self.seconds = []
        self.rounds = []
        self.sizes = []
        self.decisions = []
        self.worst = 0.0

    def decide(self, turn, dice):
        action, seconds = self._timed(turn, dice)
        self.decisions.append(seconds)
        if seconds > self.worst:
            again = min(self._timed(turn, dice)[1] for _ in range(2))
            self.worst = max(self.worst, min(seconds, again))
        return action

    def _timed(self, turn, dice):
        began = time.thread_time()
        action = MODE.autopilot(self.content, turn, dice)
        return action, time.thread_time() - began

    def play(self, number):
        seed = f"report-{number}"
        dice = Dice(f"{seed}/first")
        level = dice.between(*TIERS[number % len(TIERS)])
        loadout = ready_made(self.content, dice.choice(sorted(self.content.builds)), level)
        began = time.thread_time()
        fight = bot_fight(MODE, self.content, seed, [Seat(None, "Bot 1", loadout, bot=True)])
        events = list(play_out(fight, dict.fromkeys(range(MODE.max_players), self.decide)))
        self.seconds.append(time.thread_time() - began)
        self.rounds.append(fight.view["round"])
        self.sizes.append((len(events), len(json.dumps(events, separators=(",", ":")))))
        self.reasons[fight.result["reason"]] += 1

        builds = [seat.loadout["build"] for seat in fight.setup.seats]
        self.entered[tier_of(level)].update(builds)
        if fight.result["winner"] is not None:
            self.won[tier_of(level)][builds[fight.result["winner"]]] += 1
        kinds = {sheet["id"]: sheet["kind"] for sheet in fight.view["fighters"]}
        for event in events:
            if event["type"] == "used":
                self.used[event["item"]] += 1
            elif event["type"] == "summoned":
                self.summoned[event["sheet"]["name"]] += 1
            elif event["type"] == "defeated" and kinds[event["fighter"]].endswith("chest"):
                self.opened[kinds[event["fighter"]]] += 1

    def show(self):
        fights, mean = len(self.seconds), statistics.mean
        print(f"{fights} fights, {self.reasons['won'] / fights:.1%} with a winner")
        print(f"rounds: mean {mean(self.rounds):.1f}, most {max(self.rounds)}")
        events, size = (mean(column) for column in zip(*self.sizes, strict=True))
        print(f"a fight: {events:.0f} events, {size / 1000:.0f} kB of JSON")
        print(f"CPU a fight: mean {mean(self.seconds):.2f} s, most {max(self.seconds):.2f} s")
        print(
            f"{len(self.decisions)} decisions: mean {mean(self.decisions) * 1000:.2f} ms, "
            f"worst {self.worst * 1000:.2f} ms "
            f"({max(self.decisions) * 1000:.2f} ms before timing it again)"
        )
        print("items used:", listed(self.used))
        print(
            "items never used:", ", ".join(sorted(self.content.items - self.used.keys())) or "none"
        )
        print("bulbs summoned:", listed(self.summoned))
        print("chests opened:", listed(self.opened))
        builds = sorted(self.content.builds)
        print("\nwins over a fair share")
        print(f"{'':8}", *(f"{build:>9}" for build in builds))
        for tier, entered in self.entered.items():
            won = self.won[tier]
            each = won.total() / entered.total()
            shares = (won[build] / (entered[build] * each or 1) for build in builds)
            print(f"{tier:8}", *(f"{share:9.2f}" for share in shares))


def listed(counts):
    return ", ".join(f"{name} {count}" for name, count in counts.most_common()) or "none"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--fights", type=int, default=200)
    parser.add_argument("--content", type=Path, metavar="DIR")
    options = parser.parse_args()
    if options.fights < 1:
        parser.error("--fights must be 1 or more")
    report = Report(load_content(MODE, options.content))
    for number in range(options.fights):
        report.play(number)
    report.show()


if __name__ == "__main__":
    main()
