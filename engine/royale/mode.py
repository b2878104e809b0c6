"""The battle royale, as Fracas runs it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from fracas.engine import Action, Data, Dice, Event, Game, Mode, Problem, Turn, View
from fracas.engine.royale.autopilot import choose
from fracas.engine.royale.calculator import work_out
from fracas.engine.royale.catalog import RoyaleContent, problems
from fracas.engine.royale.game import RoyaleGame
from fracas.engine.royale.loadout import TIERS, bot_leek, checked, outside_builds, tier_of
from fracas.engine.royale.view import after


class RoyaleMode(Mode[RoyaleContent]):
    name = "royale"
    title = "Battle royale"
    summary = "Ten to twenty leeks on a board, each for itself. Every round and kill brings power."

    min_players = 10
    max_players = 20

    content_type = RoyaleContent
    content_folder = Path(__file__).parent / "content"

    def content_problems(self, content: RoyaleContent) -> Iterator[Problem]:
        return problems(content)

    def loadout(self, content: RoyaleContent, wish: object, level: int | None) -> Data:
        return checked(content, wish, level)

    def bot_loadout(self, content: RoyaleContent, dice: Dice, rival: Data | None) -> Data:
        level = rival["level"] if rival else dice.between(*dice.choice(TIERS))
        return bot_leek(content, level, dice)

    def tier(self, content: RoyaleContent, loadout: Data) -> str:
        return tier_of(loadout["level"])

    def fielded(self, content: RoyaleContent, loadout: Data) -> Sequence[str]:
        return (*loadout["weapons"], *loadout["chips"])

    def traits(self, content: RoyaleContent, loadout: Data) -> Mapping[str, Sequence[str]]:
        traits = {"build": [loadout["build"]], "tier": [self.tier(content, loadout)]}
        # An item that a build lists is judged with that build.
        items = [name for name in outside_builds(content) if name in self.fielded(content, loadout)]
        return traits | {"item": items} if items else traits

    def roster(self, content: RoyaleContent) -> Mapping[str, Sequence[str]]:
        return {"build": list(content.builds), "item": list(content.items)}

    def start(
        self, content: RoyaleContent, loadouts: Sequence[Data], dice: Dice, rated: bool
    ) -> Game:
        return RoyaleGame(content, loadouts, dice)

    def apply(self, view: View, event: Event) -> View:
        return after(view, event)

    def autopilot(self, content: RoyaleContent, turn: Turn, dice: Dice) -> Action:
        return choose(content, turn)

    def calculate(self, content: RoyaleContent, case: Data) -> Data:
        return work_out(case)
