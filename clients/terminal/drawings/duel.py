"""The duel: two fighters face to face, with their three stats."""

from fractions import Fraction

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
from fracas.engine import Action, Data, Event, Turn
from fracas.engine.duel.catalog import STATS
from fracas.engine.duel.moves import RESISTED_BY, modified_speed, perform
from fracas.engine.duel.view import facing, move_named
from fracas.engine.scene import Scene

STAT_COLOURS = {"power": "red", "speed": "yellow", "technique": "dodger_blue1"}
WIDEST_CARD = 54


class DuelDrawing(Drawing):
    fighter = staticmethod(fighter_name)
    loadout = staticmethod(loadouts.duel)

    def picture(self, scene: Scene, turn: Turn | None, width: int, height: int) -> list[Text]:
        column = min(width // 2, WIDEST_CARD)
        cards = [_card(scene, sheet, column)[:height] for sheet in scene.state["fighters"]]
        rows = zip(*cards, strict=True)
        return [Text().join(fitted(line, column) for line in row) for row in rows]

    def progress(self, scene: Scene) -> str:
        return f"round {scene.state['round']}"

    def tell(self, scene: Scene, event: Event) -> Text | None:
        if event["type"] == "revealed":
            first = self.fighter(scene, event["order"][0])
            return (
                Text.assemble("Speeds are tied: ", first, " goes first.") if event["tied"] else None
            )
        if event["type"] not in ("attacked", "healed", "modified"):
            return super().tell(scene, event)
        line = Text.assemble(self.fighter(scene, event["fighter"]), f" uses {event['move']}: ")
        if event["type"] == "healed":
            return line + Text.assemble(
                (f"+{event['heal']}", "bold green"), f", {event['life']} life."
            )
        target = self.fighter(scene, event["target"])
        if event["type"] == "attacked":
            left = f", {event['life']} left." if event["life"] else "."
            damage = (str(event["damage"]), "bold")
            return line + Text.assemble(
                damage, " ", _stat(event["stat"]), " damage to ", target, left
            )
        whose = "its " if event["target"] == event["fighter"] else target + "'s "
        limit = ", the limit." if event["clamped"] else "."
        now = f" is now {_times(event['modifier'])}{limit}"
        return line + Text.assemble(whose, _stat(event["stat"]), now)

    def choice(self, scene: Scene, turn: Turn, action: Action) -> Text:
        """With what the move would do as things stand."""
        own, foe = facing(scene.state, turn.fighter)
        move = move_named(own, action["move"])
        event, name = perform(move, own, foe), f"{move['name']}: "
        if event["type"] == "attacked":
            return Text.assemble(name, f"{event['damage']} by ", _stat(event["stat"]))
        if event["type"] == "healed":
            return Text(f"{name}heal {event['heal']}, {counted(move['uses'], 'use')}")
        whose = "your " if move["type"] == "raise" else "their "
        return Text.assemble(name, whose, _stat(event["stat"]), f" to {_times(event['modifier'])}")

    def advice(self, scene: Scene, turn: Turn) -> Text | None:
        own, foe = map(modified_speed, facing(scene.state, turn.fighter))
        order = (
            "the order is drawn" if own == foe else f"you act {'first' if own > foe else 'last'}"
        )
        return Text(f"Both choose in secret; {order}.")

    def loadout_menu(self, catalog: Data) -> list[Text]:
        classes, monsters = catalog["classes"], catalog["monsters"]
        resistances = (Text.assemble(_stat(RESISTED_BY[s]), " resists ", _stat(s)) for s in STATS)
        return [
            Text(f"Pick a class by number or name. Enter alone takes {classes[0]['name']}."),
            Text(f"Against bots, a comma and a monster may follow: 1, {monsters[0]['name']}"),
            Text(", ").join(resistances),
            Text(),
            Text("     Class", "dim"),
            *(_listing(number, profile) for number, profile in enumerate(classes, 1)),
            Text("     Monster", "dim"),
            *(_listing(number, profile) for number, profile in enumerate(monsters, 1)),
        ]


def _card(scene: Scene, sheet: Data, width: int) -> list[Text]:
    """A fighter's lines, the most needed first."""
    side = sheet["side"]
    note = ", autopilot" if scene.sides[side].get("autopilot") else ""
    title = Text.assemble(
        "   " if sheet["life"] else " ✖ ",
        (sheet["name"], f"bold {side_colour(side)}"),
        (f" L{sheet['level']}  ", "dim"),
        side_name(scene, side),
        (note, "dim"),
    )
    bar = life_bar(sheet["life"], sheet["vitality"], max(4, width - 16))
    lines = [title, Text.assemble("   ", bar, f" {sheet['life']}/{sheet['vitality']}")]
    for stat in STATS:
        line = Text.assemble("   ", fitted(_stat(stat), 10), f"{sheet[stat]:>5} ")
        if (modifier := Fraction(*sheet["modifiers"][stat])) != 1:
            arrow, colour = ("▲", "green") if modifier > 1 else ("▼", "red")
            line.append(f"{arrow} {_times(sheet['modifiers'][stat])}", colour)
        lines.append(line)
    heals = sum(move.get("uses", 0) for move in sheet["moves"])
    return [*lines, Text(f"   {counted(heals, 'heal')} left", "dim")]


def _listing(number: int, profile: Data) -> Text:
    return Text.assemble((f"{number:>3}  ", "bold"), fitted(profile["name"], 18), profile["about"])


def _stat(stat: str) -> Text:
    return Text.assemble((stat, STAT_COLOURS[stat]))


def _times(modifier: list[int]) -> str:
    return f"×{modifier[0] / modifier[1]:.3g}"


DRAWING = DuelDrawing
