"""Two fighters take turns. Each strikes, or focuses to make its next strike stronger."""

from typing import Annotated

from msgspec import Meta, Struct

from fracas.engine import Action, Dice, Event, Game, Outcome, View

Amount = Annotated[int, Meta(ge=1, le=1000)]
FIGHTERS = ("red", "blue")


class Content(Struct, frozen=True, forbid_unknown_fields=True):
    life: Amount
    most_damage: Amount
    max_rounds: Amount


class Bout(Game):
    def __init__(self, content: Content, dice: Dice) -> None:
        self.content = content
        self.dice = dice
        self.life = dict.fromkeys(FIGHTERS, content.life)
        self.power = dict.fromkeys(FIGHTERS, 1)
        self.order = dice.shuffled(FIGHTERS)
        self.turns = 0

    def opening(self) -> View:
        sheet = {"kind": "fighter", "life": self.content.life, "power": 1}
        return {"fighters": [{"id": name, "side": n} | sheet for n, name in enumerate(FIGHTERS)]}

    def waiting(self) -> list[str]:
        return self.order[:1]

    def legal(self, fighter: str) -> list[Action]:
        return [{"type": "strike"}, {"type": "focus"}]

    def act(self, fighter: str, action: Action) -> list[Event]:
        events = self.strike(fighter) if action["type"] == "strike" else self.focus(fighter)
        self.order.reverse()
        self.turns += 1
        if self.outcome is None and self.turns == 2 * self.content.max_rounds:
            self.outcome = Outcome.won_by(None)
        return events

    def focus(self, fighter: str) -> list[Event]:
        self.power[fighter] += 2
        return [{"type": "focused", "fighter": fighter, "power": self.power[fighter]}]

    def strike(self, fighter: str) -> list[Event]:
        foe = self.order[1]
        damage = self.dice.between(1, self.content.most_damage) * self.power[fighter]
        self.power[fighter] = 1
        life = self.life[foe] = max(0, self.life[foe] - damage)
        hit = {"type": "hit", "by": fighter, "target": foe, "damage": damage, "life": life}
        if life > 0:
            return [hit]
        self.outcome = Outcome.won_by(FIGHTERS.index(fighter))
        return [hit, {"type": "defeated", "fighter": foe, "by": fighter}]
