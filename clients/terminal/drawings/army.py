"""Army battles: a line to a platoon, over a log that is the battle report."""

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
from fracas.engine.army.catalog import ArmyContent, ReadyArmy, Unit
from fracas.engine.army.formulas import formula, shown, terms
from fracas.engine.army.spells import SPELLS, Spell
from fracas.engine.scene import Scene

MAGIC = "medium_purple1"
WIDEST_ARMY = 60
EFFECTS = {
    "heal": "attacks, then heals the most wounded friend by {}",
    "inner_fire": "attacks; the rest of its army is {} stronger",
    "berserker": "attacks; its army starts with {} more initiative",
    "necromancy": "attacks; raises {} skeleton archers at the end",
    "howl": "attacks, and the target loses {} strength",
    "silence": "attacks; silences at {}",
    "roots": "attacks; the enemy loses {} initiative",
}
ATTACK_REASONS = {"silenced": ", silenced,", "immune": ", facing an immune target,"}


class ArmyDrawing(Drawing):
    fighter = staticmethod(fighter_name)
    loadout = staticmethod(loadouts.army)

    def picture(self, scene: Scene, turn: Turn | None, width: int, height: int) -> list[Text]:
        state, column = scene.state, min(width // 2, WIDEST_ARMY)
        armies = []
        for side, army in zip(scene.sides, state["armies"], strict=True):
            sheets = [sheet for sheet in state["fighters"] if sheet["side"] == side["side"]]
            if len(sheets) >= height:
                sheets = [sheet for sheet in sheets if sheet["hp"]]
            notes = [f"M {shown(army['m'])}", side.get("autopilot") and "autopilot", army["name"]]
            caption = (f"  {' · '.join(filter(None, notes))}", "dim")
            lines = [Text.assemble("  ", side_name(scene, side["side"]), caption)]
            armies.append(
                lines
                + [_platoon_line(each, each["id"] == state["next"], column) for each in sheets]
            )
        rows = [
            Text().join(fitted(army[row] if row < len(army) else "", column) for army in armies)
            for row in range(max(map(len, armies)))
        ]
        return [*rows, *_up_next(state)][:height]

    def progress(self, scene: Scene) -> str:
        return f"round {scene.state['round']} of {scene.state['max_rounds']}"

    def tell(self, scene: Scene, event: Event) -> Text | None:
        match event["type"]:
            case "turn_began":
                return None
            case "initiative_set":
                places = zip(event["order"], event["initiative"], strict=True)
                listed = (self.fighter(scene, id_).append(f" {value}") for id_, value in places)
                return Text.assemble("Initiative: ", Text(", ").join(listed), ".")
            case "attacked":
                verb = Text(f"{ATTACK_REASONS.get(event['because'], '')} attacks: ")
                return self._report_line(scene, event, verb)
            case "spell_cast":
                verb = Text.assemble(" casts ", _spell(event["spell"]), ": ")
                return self._report_line(scene, event, verb)
            case "losses_counted":
                lost = ", ".join(f"{n} {unit}" for unit, n in event["losses"].items() if n)
                return Text.assemble(side_name(scene, event["side"]), f" lost {lost or 'nobody'}.")
        return super().tell(scene, event)

    def choice(self, scene: Scene, turn: Turn, action: Action) -> Text:
        target = fighter_in(scene.state, action["target"])
        note = " (immune)" if target["magic_immune"] else ""
        return Text.assemble((target["name"], side_colour(target["side"])), note)

    def advice(self, scene: Scene, turn: Turn) -> Text | None:
        sheet = fighter_in(scene.state, turn.fighter)
        if sheet["spell"] and not sheet["silenced"]:
            effect = _effect(_spells(scene)[sheet["spell"]])
            return Text.assemble(_spell(sheet["spell"]), f": {effect}.")
        return Text(f"Name the target of a basic attack: {sheet['count']} × {sheet['strength']}.")

    def loadout_menu(self, catalog: Data) -> list[Text]:
        content = msgspec.convert(catalog, ArmyContent)
        heading = f"{'Unit':18}{'Level':>5}{'Strength':>9}{'HP':>8}{'Init.':>6}{'Price':>7}  Spells"
        lines = [
            Text(f"Pick an army by number or name. Enter alone takes {content.armies[0].name}.")
        ]
        for number, army in enumerate(content.armies, 1):
            lines += _ready_army(number, army)
        return [
            *lines,
            Text(),
            Text(
                f"Or buy up to {content.max_platoons} platoons with a budget of {content.budget}. "
                f"A magic level costs {content.magic_level_price}."
            ),
            Text("A spell follows its caster, and max spends what is left. For example:"),
            Text("  magic 6, 800 knight, 900 priest smite, max archmage", "bold"),
            Text(),
            Text(heading, "dim"),
            *map(_listing, content.units),
            Text(),
            Text("n: casters. M: 1 + 0.05 × magic level. X: their weight over the other's.", "dim"),
            *(
                Text.assemble(fitted(_spell(name), 17), _effect(spell))
                for name, spell in content.spells.items()
            ),
        ]

    def _report_line(self, scene: Scene, event: Event, verb: Text) -> Text:
        """A log line: the fighter, its action, the outcome, and then the arithmetic."""
        numbers = ", ".join(f"{name} {value}" for name, value in terms(event).items())
        actor, outcome = self.fighter(scene, event["fighter"]), self._outcome(scene, event)
        arithmetic = f"[{formula(event, _spells(scene))}; {numbers}]"
        return Text.assemble(actor, verb, outcome, ". ", (arithmetic, "dim"))

    def _outcome(self, scene: Scene, event: Event) -> Text:
        if "hits" in event:
            victims = Text(", ").join(
                Text.assemble(self.fighter(scene, hit["target"]), f" ({hit['killed']} killed)")
                for hit in event["hits"]
            )
            to = " to each of " if len(event["hits"]) > 1 else " to "
            return Text.assemble((str(event["hits"][0]["damage"]), "bold"), to, victims)
        targets = Text(", ").join(self.fighter(scene, id_) for id_ in event["targets"])
        whom, percent = targets or Text("nobody"), f"{shown(event.get('percent', '0'))}%"
        match _spells(scene)[event["spell"]].kind:
            case "heal":
                return Text.assemble(f"{event['restored']} of {event['heal']} restored to ", whom)
            case "inner_fire":
                return Text.assemble(f"+{percent} strength for ", whom)
            case "berserker":
                return Text.assemble(f"+{percent} initiative for ", whom)
            case "roots":
                return Text.assemble(f"−{percent} initiative for ", whom)
            case "howl":
                weaker = event["howl"] != event["percent"]
                held = f", but an earlier −{shown(event['howl'])}% holds" if weaker else ""
                return Text.assemble(f"−{percent} strength for ", whom, held)
            case "silence":
                verdict = " is silenced" if event["silenced"] else " is unaffected"
                return Text.assemble(whom, f"{verdict}, at a chance of {percent}")
        raised = counted(event["raised"], "skeleton archer")
        return Text(f"{raised} raised from {counted(event['deaths'], 'death')}")


def _spells(scene: Scene) -> dict[str, Spell]:
    return SPELLS | msgspec.convert(scene.state.get("spells", {}), dict[str, Spell])


def _effect(spell: Spell) -> str:
    if spell.kind != "blast":
        return EFFECTS[spell.kind].format(spell.formula)
    whom = "" if spell.platoons == 1 else f" {spell.platoons} platoons"
    return f"hits{whom} for {spell.formula}{'; the casters die' if spell.sacrifice else ''}"


def _platoon_line(sheet: Data, acting: bool, width: int) -> Text:
    """A platoon's line."""
    if not sheet["hp"]:
        return Text.assemble("✖ ", fitted(sheet["name"], 16), f"{0:>6}", style="bright_black")
    notes = [Text("immune", "cyan")] if sheet["magic_immune"] else []
    if sheet["howl"] != "0":
        notes.append(Text(f"−{shown(sheet['howl']).partition('.')[0]}%", "red"))
    if sheet["spell"]:
        spell = _spell(sheet["spell"].removeprefix("chain_"))  # To fit half of 80 columns.
        notes.append(Text("silenced", "red") if sheet["silenced"] else spell)
    line = Text.assemble(
        ("▶ " if acting else "  ", "bold yellow"),
        fitted(Text.assemble((sheet["name"], side_colour(sheet["side"]))), 16),
        f"{sheet['count']:>6} ",
        life_bar(sheet["hp"], sheet["max_hp"], max(4, width - 44)),
        " ",
        Text(" ").join(notes),
    )
    line.truncate(width, overflow="ellipsis")
    return line


def _up_next(state: Data) -> list[Text]:
    if state["next"] is None:
        return []
    now = state["order"].index(state["next"])
    sheets = (fighter_in(state, id_) for id_ in state["order"][now + 1 :] + state["order"][:now])
    names = (Text(sheet["name"], side_colour(sheet["side"])) for sheet in sheets if sheet["hp"])
    return [Text.assemble(("  Then: ", "dim"), Text(", ").join(names))]


def _ready_army(number: int, army: ReadyArmy) -> list[Text]:
    specs = [f"{spec.count} {spec.unit} {spec.spell or ''}".strip() for spec in army.platoons]
    parts = [f"magic {army.magic_level}", *specs]
    rows = [", ".join(parts[start : start + 3]) for start in range(0, len(parts), 3)]
    title = Text.assemble((f"{number:>3}  ", "bold"), fitted(army.name, 14))
    return [Text.assemble(" " * 19 if n else title, (row, "dim")) for n, row in enumerate(rows)]


def _listing(unit: Unit) -> Text:
    return Text.assemble(
        fitted(unit.name, 18),
        f"{unit.level:>5}{unit.strength:>9}{unit.hit_points:>8}",
        f"{unit.initiative:>6}{unit.price:>7}  ",
        Text(" or ").join(map(_spell, unit.spells)),
        (" " * bool(unit.spells) + "(immune to magic)" if unit.magic_immune else "", "cyan"),
    )


def _spell(spell: str) -> Text:
    return Text(spell.replace("_", " "), MAGIC)


DRAWING = ArmyDrawing
