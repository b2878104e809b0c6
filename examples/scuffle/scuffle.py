"""Scuffle: two to four brawlers take turns. A jab is sure; a swing is a gamble."""

from typing import Annotated

from msgspec import Meta, Struct

from fracas.engine import Game, Mode, Outcome, fighter_in, with_fighter

Amount = Annotated[int, Meta(ge=1, le=1000)]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    life: Amount = 12
    jab: Amount = 2
    best_swing: Amount = 6


class ScuffleGame(Game):
    def __init__(self, settings, sides, dice):
        self.settings = settings
        self.dice = dice
        self.sides = {f"brawler{side}": side for side in range(sides)}
        self.life = dict.fromkeys(self.sides, settings.life)
        self.line = dice.shuffled(self.sides)  # Those still standing, the next to play first.

    def opening(self):
        sheets = [
            {"id": fighter, "kind": "brawler", "side": side, "life": self.life[fighter]}
            for fighter, side in self.sides.items()
        ]
        return {"fighters": sheets}

    def waiting(self):
        return self.line[:1]

    def legal(self, fighter):
        return [{"type": blow, "target": foe} for foe in self.line[1:] for blow in ("jab", "swing")]

    def act(self, fighter, action):
        target = action["target"]
        if action["type"] == "jab":
            damage = self.settings.jab
        else:
            damage = self.dice.between(0, self.settings.best_swing)
        life = self.life[target] = max(0, self.life[target] - damage)
        events = [{"type": "hit", "by": fighter, "target": target, "damage": damage, "life": life}]
        if life == 0:
            self.line.remove(target)
            events.append({"type": "defeated", "fighter": target, "by": fighter})
        if len(self.line) == 1:
            self.outcome = Outcome.won_by(self.sides[fighter], sides=len(self.sides))
        self.line.append(self.line.pop(0))
        return events


class Scuffle(Mode):
    name = "scuffle"
    title = "Scuffle"
    summary = "Jab or swing. The last brawler standing wins."
    min_players = 2
    max_players = 4
    content_type = Settings

    def start(self, content, loadouts, dice, rated):
        return ScuffleGame(content, len(loadouts), dice)

    def apply(self, view, event):
        if event["type"] == "hit":
            return with_fighter(view, event["target"], life=event["life"])
        return view

    def autopilot(self, content, turn, dice):
        """Go for the weakest, with a jab if that is enough."""
        foes = [fighter_in(turn.view, action["target"]) for action in turn.legal]
        weakest = min(foes, key=lambda foe: foe["life"])
        blow = "jab" if weakest["life"] <= content.jab else "swing"
        return {"type": blow, "target": weakest["id"]}
