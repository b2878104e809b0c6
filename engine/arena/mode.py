"""The arena, as Fracas runs it."""

from collections.abc import Iterator, Mapping, Sequence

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
)
from fracas.engine.arena.autopilot import choose
from fracas.engine.arena.calculator import work_out
from fracas.engine.arena.catalog import TEAM_SIZE, ArenaContent, CatalogHero
from fracas.engine.arena.game import ArenaGame
from fracas.engine.arena.rules import CONTENT_FOLDER
from fracas.engine.arena.view import after


class ArenaMode(Mode[ArenaContent]):
    name = "arena"
    title = "Arena"
    summary = "Three heroes against three. Fire fears water, water fears earth, earth fears fire."

    content_type = ArenaContent
    content_folder = CONTENT_FOLDER
    tables = ("heroes",)

    def content_problems(self, content: ArenaContent) -> Iterator[Problem]:
        yield from content.problems()
        if len(content.heroes) < TEAM_SIZE:
            yield ("heroes",), f"a team needs {TEAM_SIZE} heroes, and there are fewer"

    def loadout(self, content: ArenaContent, wish: object, level: int | None) -> Data:
        if isinstance(wish, dict):
            for key in wish:
                if key != "heroes":
                    raise BadLoadout(
                        f"a loadout holds only 'heroes', not {str(key)[:40]!r}: "
                        "stats come from the catalogue"
                    )
            wish = wish.get("heroes")
        if wish is None:
            return _team(content.heroes[:TEAM_SIZE])
        if not isinstance(wish, list | tuple) or len(wish) != TEAM_SIZE:
            raise BadLoadout(f"a team is a list of {TEAM_SIZE} heroes' names")
        team = [named("hero", name, content.heroes) for name in wish]
        for hero in team:
            if team.count(hero) > 1:
                raise BadLoadout(f"{hero.name} is picked twice: the heroes must be different")
        return _team(team)

    def bot_loadout(self, content: ArenaContent, dice: Dice, rival: Data | None) -> Data:
        bench = list(content.heroes)
        return _team([bench.pop(dice.below(len(bench))) for _ in range(TEAM_SIZE)])

    def fielded(self, content: ArenaContent, loadout: Data) -> Sequence[str]:
        return tuple(loadout["heroes"])

    def traits(self, content: ArenaContent, loadout: Data) -> Mapping[str, Sequence[str]]:
        names = self.fielded(content, loadout)
        heroes = [named("hero", name, content.heroes) for name in names]
        return {
            "hero": names,
            "element": [hero.element for hero in heroes],
            "buff": [buff for hero in heroes for buff in (hero.skill, *hero.buffs)],
        }

    def roster(self, content: ArenaContent) -> Mapping[str, Sequence[str]]:
        names = [hero.name for hero in content.heroes]
        return {"hero": names, "element": list(content.elements), "buff": list(content.buffs)}

    def start(
        self, content: ArenaContent, loadouts: Sequence[Data], dice: Dice, rated: bool
    ) -> Game:
        by_name = {hero.name: hero for hero in content.heroes}
        heroes = [by_name[name] for loadout in loadouts for name in loadout["heroes"]]
        return ArenaGame(content, heroes, dice)

    def apply(self, view: View, event: Event) -> View:
        return after(view, event)

    def autopilot(self, content: ArenaContent, turn: Turn, dice: Dice) -> Action:
        return choose(content, turn)

    def calculate(self, content: ArenaContent, case: Data) -> Data:
        return work_out(content, case)


def _team(heroes: Sequence[CatalogHero]) -> Data:
    return {"heroes": [hero.name for hero in heroes]}
