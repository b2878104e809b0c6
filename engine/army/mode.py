"""Army battles, as Fracas runs them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from fracas.engine.army.autopilot import choose
from fracas.engine.army.calculator import work_out
from fracas.engine.army.catalog import ArmyContent
from fracas.engine.army.game import ArmyGame
from fracas.engine.army.loadout import check_purchase, checked_loadout, resolve_platoons
from fracas.engine.army.platoon import CASTER_WEIGHTS
from fracas.engine.army.view import after
from fracas.engine.dice import Dice
from fracas.engine.errors import BadLoadout
from fracas.engine.mode import Action, Data, Event, Game, Mode, Problem, Turn, View
from fracas.engine.names import name_problems


class ArmyMode(Mode[ArmyContent]):
    name = "army"
    title = "Army"
    summary = "Platoons and magic. Buy an army, select its spells, and name each platoon's target."

    content_type = ArmyContent
    content_folder = Path(__file__).parent / "content"
    tables = ("units",)

    def content_problems(self, content: ArmyContent) -> Iterator[Problem]:
        for row, unit in enumerate(content.units):
            if unit.spells and unit.level not in CASTER_WEIGHTS:
                yield ("units", row, "level"), f"a caster is of level 2, 4 or 6, not {unit.level}"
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
        return checked_loadout(content, dice.choice(content.armies).name)

    def fielded(self, content: ArmyContent, loadout: Data) -> Sequence[str]:
        return [spec["unit"] for spec in loadout["platoons"]]

    def traits(self, content: ArmyContent, loadout: Data) -> Mapping[str, Sequence[str]]:
        return {
            "army": [loadout["army"]] if loadout["army"] else [],
            "unit": self.fielded(content, loadout),
            "spell": [spec["spell"] for spec in loadout["platoons"] if spec["spell"]],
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
