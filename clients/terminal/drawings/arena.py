"""The arena: two teams face to face, three lines to a hero."""

import msgspec
from rich.text import Text

from fracas.clients import loadouts
from fracas.clients.terminal.drawing import Drawing
from fracas.clients.terminal.text import (
    counted,
    fighter_name,
    fitted,
    life_bar,
    side_colour,
    side_name,
)
from fracas.engine import Action, Data, Event, Turn, fighter_in
from fracas.engine.arena.catalog import TEAM_SIZE, ArenaContent
from fracas.engine.arena.rules import BUFFS, BuffRule
from fracas.engine.scene import Scene

ELEMENTS = {"fire": ("▲", "red"), "water": ("●", "dodger_blue1"), "earth": ("■", "green")}
BUFF_COLOURS = {"attack": "dark_orange", "defense": "cyan", "holy": "yellow", "turncoat": "orchid"}
LP_CAUSES = {
    "steals": " by stealing it",
    "returns": " to returned damage",
    "per_turn": " from its buffs",
}
NOTABLE_FACTORS = {"critical": "bold yellow", "advantage": "green", "disadvantage": "red"}
WIDEST_TEAM = 54


class ArenaDrawing(Drawing):
    fighter = staticmethod(fighter_name)
    loadout = staticmethod(loadouts.arena)

    def picture(self, scene: Scene, turn: Turn | None, width: int, height: int) -> list[Text]:
        state, column = scene.state, min(width // 2, WIDEST_TEAM)
        rows = max(1, min(4, (height - 1) // TEAM_SIZE))
        teams = []
        for side in scene.sides:
            note = "  autopilot" if side.get("autopilot") else ""
            lines = [Text.assemble("   ", side_name(scene, side["side"]), (note, "dim"))]
            for sheet in state["fighters"]:
                if sheet["side"] == side["side"]:
                    lines += _card(sheet, sheet["id"] == state["next"], column)[:rows]
            teams.append([fitted(line, column) for line in lines])
        return [Text().join(pair) for pair in zip(*teams, strict=True)]

    def progress(self, scene: Scene) -> str:
        return f"round {scene.state['round']}, turn {scene.state['turn']}"

    def tell(self, scene: Scene, event: Event) -> Text | None:
        match event["type"]:
            case "attacked":
                return self._blow(scene, event)
            case "skill_cast":
                caster, turns = self.fighter(scene, event["fighter"]), event["turns"]
                on_itself = event["target"] == event["fighter"]
                bearer = "itself" if on_itself else self.fighter(scene, event["target"])
                how = f" for {counted(turns, 'turn')}." if turns else ", who has it for good."
                return Text.assemble(caster, " casts ", _buff(event["buff"]), " on ", bearer, how)
            case "lp_changed":
                change = f" {'gains' if event['change'] > 0 else 'loses'} {abs(event['change'])} LP"
                how = f"{LP_CAUSES[event['cause']]}, {event['lp']} left."
                return Text.assemble(self.fighter(scene, event["fighter"]), change, how)
            case "buff_ended":
                bearer = self.fighter(scene, event["fighter"])
                return Text.assemble(_buff(event["buff"]), " wears off ", bearer, ".")
        return super().tell(scene, event)

    def choice(self, scene: Scene, turn: Turn, action: Action) -> Text:
        if action["type"] != "skill":
            return Text("Attack")
        caster, bearer = (fighter_in(scene.state, id_) for id_ in (turn.fighter, action["target"]))
        whose = "your" if bearer["side"] == caster["side"] else "their"
        name = (bearer["name"], side_colour(bearer["side"]))
        return Text.assemble(_buff(caster["skill"]), f" on {whose} ", name)

    def advice(self, scene: Scene, turn: Turn) -> Text | None:
        sheet = fighter_in(scene.state, turn.fighter)
        if sheet["cooldown"]:
            return Text(f"Its skill is back in {counted(sheet['cooldown'], 'turn')}.")
        buffs = BUFFS | msgspec.convert(scene.state.get("buffs", {}), dict[str, BuffRule])
        return Text.assemble(
            _buff(sheet["skill"]), f": {buffs[sheet['skill']]}. An attack follows."
        )

    def loadout_menu(self, catalog: Data) -> list[Text]:
        heroes, rules = catalog["heroes"], msgspec.convert(catalog, ArenaContent)
        wins = [
            Text.assemble(_element(element), " beats ", Text(" and ").join(map(_element, beaten)))
            for element, beaten in rules.elements.items()
            if beaten
        ]
        heading = f"{'':5}{'Hero':14}{'Element':8}{'LP':>6}{'POW':>6}{'DEF':>6}{'CRTR':>6}"
        return [
            Text(f"Pick {TEAM_SIZE} heroes by number or name, in their order of play: 1 5 9"),
            Text(f"Enter alone takes {', '.join(hero['name'] for hero in heroes[:TEAM_SIZE])}."),
            *(Text(", ").join(wins[start : start + 3]) for start in range(0, len(wins), 3)),
            Text(),
            Text(f"{heading}{'LETH':>6}  {'Skill':10}Always", "dim"),
            *(_listing(number, hero) for number, hero in enumerate(heroes, 1)),
            *(
                Text.assemble(_buff(name), f" {rules.buffs[name]}")
                for name in BUFFS.changes_in(rules.buffs)
            ),
        ]

    def _blow(self, scene: Scene, event: Event) -> Text:
        attacker, target = (self.fighter(scene, event[role]) for role in ("fighter", "target"))
        line = Text.assemble(attacker, " hits ", target, " for ", (str(event["damage"]), "bold"))
        notes = [Text(*note) for note in NOTABLE_FACTORS.items() if note[0] in event["factors"]]
        if notes:
            line += Text.assemble(" (", Text(", ").join(notes), ")")
        return line.append(f", {event['lp']} left." if event["lp"] else ".")


def _card(sheet: Data, acting: bool, width: int) -> list[Text]:
    """A hero's lines, the most needed first."""
    name, life = sheet["name"], f" {sheet['lp']:>4}/{sheet['max_lp']:<4} "
    bar = life_bar(sheet["lp"], sheet["max_lp"], max(4, width - 22))
    if not sheet["lp"]:
        lines = [Text(f" ✖ {name}"), Text(f"   {bar.plain}{life}"), Text(), Text()]
        return [Text(line.plain, "bright_black") for line in lines]
    title = Text.assemble((" ▶ " if acting else "   ", "bold yellow"))
    title.append(name, f"bold {side_colour(sheet['side'])}")
    title += Text.assemble(" ", _element(sheet["counts_as"]))
    turns = sheet["buff_turns"]
    for letters in (None, 3):
        buffs = Text(" ").join(_buff(buff, turns.get(buff), letters) for buff in sheet["buffs"])
        if title.cell_len + 1 + buffs.cell_len < width:
            break
    skill = f"{sheet['skill']} " + (f"in {sheet['cooldown']}" if sheet["cooldown"] else "ready")
    return [
        Text.assemble(title, " ", buffs),
        Text.assemble("   ", bar, life),
        Text(f"   POW {sheet['pow']} DEF {sheet['defense']}  {skill}", "dim"),
        Text(),
    ]


def _listing(number: int, hero: Data) -> Text:
    return Text.assemble(
        (f"{number:>3}  ", "bold"),
        fitted(hero["name"], 14),
        fitted(_element(hero["element"]), 8),
        f"{hero['lp']:>6}{hero['pow']:>6}{hero['defense']:>6}{hero['crtr']:>5}%{hero['leth']:>6}  ",
        fitted(_buff(hero["skill"]), 10),
        Text(" ").join(map(_buff, hero["buffs"])),
    )


def _element(element: str) -> Text:
    sign, colour = ELEMENTS.get(element, ("◆", "grey70"))
    return Text(f"{sign} {element}", colour)


def _buff(buff: str, turns: int | None = None, letters: int | None = None) -> Text:
    name = buff.upper().replace("_", " ")[:letters]
    return Text(name + (f"·{turns}" if turns else ""), BUFF_COLOURS.get(buff, "grey70"))


DRAWING = ArenaDrawing
