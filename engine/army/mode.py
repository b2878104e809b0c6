"""Army battles, as Fracas runs them."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from fracas.engine import (
    Action,
    BadLoadout,
    Data,
    Dice,
    Event,
    Game,
    Mode,
    Problem,
    Turn,
    View,
    name_problems,
)
from fracas.engine.army.autopilot import choose
from fracas.engine.army.calculator import work_out
from fracas.engine.army.catalog import MAX_COUNT, ArmyContent
from fracas.engine.army.field import magic_factor
from fracas.engine.army.game import ArmyGame
from fracas.engine.army.loadout import bot_army, check_purchase, checked_loadout, resolve_platoons
from fracas.engine.army.platoon import CASTER_WEIGHTS
from fracas.engine.army.spells import CONTENT_FOLDER
from fracas.engine.army.view import after


class ArmyMode(Mode[ArmyContent]):
    name = "army"
    title = "Army"
    summary = "Platoons and magic. Buy an army, select its spells, and name each platoon's target."

    content_type = ArmyContent
    content_folder = CONTENT_FOLDER
    tables = ("units",)

    def content_problems(self, content: ArmyContent) -> Iterator[Problem]:
        for row, unit in enumerate(content.units):
            if unit.spells and unit.level not in CASTER_WEIGHTS:
                yield ("units", row, "level"), f"a caster is of level 2, 4 or 6, not {unit.level}"
        most_carnage = Fraction(100 + content.carnage_max_percent, 100)
        for name, spell in content.spells.items():
            for cause in spell.problems():
                yield ("spells", name), cause
            if spell.dealt(MAX_COUNT, magic_factor(content.max_magic_level), most_carnage) >= 2**63:
                yield ("spells", name), "its damage could pass 63 bits: lower it, or its bonus"
        taken: set[str] = set()
        for row, army in enumerate(content.armies):
            for cause in name_problems("army", army.name, taken):
                yield ("armies", row, "name"), cause
            try:
                check_purchase(content, army.magic_level, resolve_platoons(content, army.platoons))
            except BadLoadout as error:
                yield ("armies", row), f"{army.name!r} cannot be fielded: {error}"

    def loadout(self, content: ArmyContent, wish: object, level: int | None) -> Data:
        return checked_loadout(content, wish)

    def bot_loadout(self, content: ArmyContent, dice: Dice, rival: Data | None) -> Data:
        return bot_army(content, dice)

    def fielded(self, content: ArmyContent, loadout: Data) -> Sequence[str]:
        return [spec["unit"] for spec in loadout["platoons"]]

    def traits(self, content: ArmyContent, loadout: Data) -> Mapping[str, Sequence[str]]:
        return {
            "army": [loadout["army"]] if loadout["army"] else [],
            "unit": self.fielded(content, loadout),
            "spell": [spec["spell"] for spec in loadout["platoons"] if spec["spell"]],
        }

    def roster(self, content: ArmyContent) -> Mapping[str, Sequence[str]]:
        return {
            "army": [army.name for army in content.armies],
            "unit": [unit.name for unit in content.units],
            "spell": list(content.spells),
        }

    def start(
        self, content: ArmyContent, loadouts: Sequence[Data], dice: Dice, rated: bool
    ) -> Game:
        return ArmyGame(content, loadouts, dice)

    def apply(self, view: View, event: Event) -> View:
        return after(view, event)

    def autopilot(self, content: ArmyContent, turn: Turn, dice: Dice) -> Action:
        return choose(content, turn)

    def calculate(self, content: ArmyContent, case: Data) -> Data:
        return work_out(content, case)
