"""The duel, as Fracas runs it.

A player's loadout always has a `class`; its `monster` or `sparring` says what a bot should field
against it. Only a bot's loadout can lack a class, and then it is the monster that it names.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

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
    named,
    unknown,
)
from fracas.engine.duel.autopilot import choose
from fracas.engine.duel.calculator import work_out
from fracas.engine.duel.catalog import MAX_LEVEL, DuelContent, problems_in
from fracas.engine.duel.game import DuelGame
from fracas.engine.duel.view import after, opening_sheet

LOADOUT_FIELDS = ("class", "level", "monster", "sparring")


class DuelMode(Mode[DuelContent]):
    name = "duel"
    title = "Duel"
    summary = "One against one, choosing at once and in secret: power, speed or technique."

    content_type = DuelContent
    content_folder = Path(__file__).parent / "content"

    def content_problems(self, content: DuelContent) -> Iterator[Problem]:
        return problems_in(content)

    def loadout(self, content: DuelContent, wish: object, level: int | None) -> Data:
        if wish is None or isinstance(wish, str):
            wish = {"class": wish}
        if not isinstance(wish, dict):
            raise BadLoadout(
                f'a loadout is a map, such as {{"class": "{content.classes[0].name}"}}'
            )
        for key in wish:
            if key not in LOADOUT_FIELDS:
                raise BadLoadout(unknown("loadout field", str(key), LOADOUT_FIELDS))
        asked = {key: value for key, value in wish.items() if value is not None}

        # The request's level may come from a signed token, so a loadout cannot override it.
        if level is None:
            level = asked.get("level", content.rated_level)
        if type(level) is not int or not 1 <= level <= MAX_LEVEL:
            raise BadLoadout(f"a level is a whole number from 1 to {MAX_LEVEL}")
        chosen = named("class", asked.get("class", content.classes[0].name), content.classes)
        loadout: Data = {"class": chosen.name, "level": level}

        if "monster" in asked:
            loadout["monster"] = named("monster", asked["monster"], content.monsters).name
        if not isinstance(sparring := asked.get("sparring", False), bool):
            raise BadLoadout("sparring is true or false")
        if sparring and "monster" in loadout:
            raise BadLoadout("sparring is against a class, so it cannot name a monster")
        return loadout | {"sparring": True} if sparring else loadout

    def bot_loadout(self, content: DuelContent, dice: Dice, rival: Data | None) -> Data:
        if rival is None:
            drawn = {"class": dice.choice(content.classes).name, "sparring": dice.chance(1, 2)}
            return self.loadout(content, drawn, dice.between(1, MAX_LEVEL))
        if rival.get("sparring") or "class" not in rival:
            return {"class": dice.choice(content.classes).name, "level": rival["level"]}
        monster = rival.get("monster") or dice.choice(content.monsters).name
        return {"monster": monster, "level": rival["level"]}

    def fielded(self, content: DuelContent, loadout: Data) -> Sequence[str]:
        return [loadout["class"]] if "class" in loadout else []

    def traits(self, content: DuelContent, loadout: Data) -> Mapping[str, Sequence[str]]:
        trait = "class" if "class" in loadout else "monster"
        return {trait: [loadout[trait]]}

    def roster(self, content: DuelContent) -> Mapping[str, Sequence[str]]:
        return {
            "class": [each.name for each in content.classes],
            "monster": [each.name for each in content.monsters],
        }

    def start(
        self, content: DuelContent, loadouts: Sequence[Data], dice: Dice, rated: bool
    ) -> Game:
        sheets = []
        for side, loadout in enumerate(loadouts):
            if "class" in loadout:
                kind, profile = "duelist", named("class", loadout["class"], content.classes)
            else:
                kind, profile = "monster", named("monster", loadout["monster"], content.monsters)
            level = content.rated_level if rated else loadout["level"]
            sheets.append(opening_sheet(side, kind, profile, level))
        return DuelGame(sheets, content.max_rounds, dice)

    def apply(self, view: View, event: Event) -> View:
        return after(view, event)

    def autopilot(self, content: DuelContent, turn: Turn, dice: Dice) -> Action:
        return choose(turn, dice)

    def calculate(self, content: DuelContent, case: Data) -> Data:
        return work_out(case)
