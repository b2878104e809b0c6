"""Tandem: two against two. Strike a rival with a card, and it may block with an equal one."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from fracas.engine import Game, Mode, Outcome, with_fighter

TEAMS = {"north": 0, "south": 0, "east": 1, "west": 1}
SEATS = list(TEAMS)


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    hand: Annotated[int, Meta(ge=1, le=8)] = 3
    block_seconds: Annotated[float, Meta(ge=1, le=60)] = 5


class Options(Struct, frozen=True):
    life: Annotated[int, Meta(ge=1, le=60)] = 20


class TandemGame(Game):
    def __init__(self, settings, options, dice):
        self.settings = settings
        self.life = [options.life, options.life]
        self.deck = dice.shuffled([1, 2, 3, 4, 5, 6] * 8)
        self.hands = {seat: [self.deck.pop() for _ in range(settings.hand)] for seat in SEATS}
        self.line = dice.choice(
            [["north", "east", "south", "west"], ["east", "north", "west", "south"]]
        )
        self.strike = None  # The strike that waits for its target's reaction.

    def opening(self):
        sheets = [
            {"id": seat, "kind": "player", "side": side, "life": self.life[TEAMS[seat]]}
            for side, seat in enumerate(SEATS)
        ]
        return {"fighters": sheets}

    def private(self, side):
        return {"hand": sorted(self.hands[SEATS[side]])}

    def waiting(self):
        return [self.strike["target"] if self.strike else self.line[0]]

    def seconds(self, fighter):
        return self.settings.block_seconds if self.strike else None

    def legal(self, fighter):
        hand = self.hands[fighter]
        if self.strike:
            return [{"type": "take"}] + [{"type": "block"}] * (self.strike["card"] in hand)
        rivals = [seat for seat in SEATS if TEAMS[seat] != TEAMS[fighter]]
        return [
            {"type": "strike", "card": card, "target": rival}
            for card in sorted(set(hand))
            for rival in rivals
        ]

    def act(self, fighter, action):
        if action["type"] == "strike":
            self.strike = action
            self.replace(fighter, action["card"])
            self.line.append(self.line.pop(0))
            return [
                {
                    "type": "struck",
                    "by": fighter,
                    "target": action["target"],
                    "card": action["card"],
                }
            ]
        card, team = self.strike["card"], TEAMS[fighter]
        self.strike = None
        if action["type"] == "block":
            self.replace(fighter, card)
            event = {"type": "blocked", "by": fighter}
        else:
            self.life[team] = max(0, self.life[team] - card)
            event = {"type": "hurt", "target": fighter, "life": self.life[team]}
        if 0 in self.life or len(self.deck) < 2:
            best = max(self.life)
            self.outcome = Outcome(tuple(1 if self.life[TEAMS[s]] == best else 2 for s in SEATS))
        return [event]

    def replace(self, fighter, card):
        self.hands[fighter].remove(card)
        self.hands[fighter].append(self.deck.pop())


class Tandem(Mode):
    name = "tandem"
    title = "Tandem"
    summary = "Two against two. Strike with a card, and block with an equal one."
    min_players = 4
    max_players = 4
    team_size = 2
    content_type = Settings
    options_type = Options
    drawing = Path(__file__).with_name("drawing.js")

    def start(self, content, loadouts, dice, rated, options):
        return TandemGame(content, options, dice)

    def apply(self, view, event):
        if event["type"] == "hurt":
            for seat in SEATS:
                if TEAMS[seat] == TEAMS[event["target"]]:
                    view = with_fighter(view, seat, life=event["life"])
        return view

    def autopilot(self, content, turn, dice):
        """Block if it can. Strike with a pair, which a rival is less likely to match, or high."""
        if turn.legal[0]["type"] == "take":
            return turn.legal[-1]
        hand = turn.private["hand"]
        card = max(hand, key=lambda card: (hand.count(card), card))
        return dice.choice([action for action in turn.legal if action["card"] == card])
