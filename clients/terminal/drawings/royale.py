"""The battle royale: the board, and beside it a table of life and power."""

from itertools import zip_longest

from rich.text import Text

from fracas.clients import loadouts
from fracas.clients.royale import Battle
from fracas.clients.terminal.drawing import Drawing
from fracas.clients.terminal.layout import in_columns
from fracas.clients.terminal.royale_board import ACROSS, MARGIN, BoardPicture, letter, symbol
from fracas.clients.terminal.royale_commands import COMMANDS, action_for, label
from fracas.clients.terminal.text import counted, fitted, life_bar, side_colour
from fracas.engine import Action, Data, Event, Turn, fighter_in
from fracas.engine.royale.board import distance
from fracas.engine.scene import Scene

TABLE_WIDTH = 42
WIDEST_TABLE = 60
OVERVIEW_LINES = (ACROSS + 1) // 2
LOSSES = {
    "poison": " to poison",
    "damage_return": " to returned damage",
    "nova": " maximum life",
}


class RoyaleDrawing(Drawing):
    loadout = staticmethod(loadouts.royale)
    commands = COMMANDS

    def picture(self, scene: Scene, turn: Turn | None, width: int, height: int) -> list[Text]:
        state, picture = scene.state, BoardPicture(scene.state)
        space = min(max(width - TABLE_WIDTH - 1, width // 3), MARGIN + 2 * ACROSS)
        whole_fits = height > ACROSS and space == MARGIN + 2 * ACROSS
        if not turn and not whole_fits and height >= OVERVIEW_LINES and space >= ACROSS:
            board, space = picture.overview(), ACROSS
        else:
            living = [sheet for sheet in state["fighters"] if sheet["life"]] or state["fighters"]
            focus = fighter_in(state, turn.fighter if turn else state["next"] or living[0]["id"])
            steps = {tuple(a["cell"]) for a in turn.legal if a["type"] == "move"} if turn else set()
            board = picture.window(tuple(focus["cell"]), space, height, steps)
        beside = min(width - space - 1, WIDEST_TABLE)
        items = _item_list(Battle(turn), beside)[: height // 2] if turn else []
        table = self._table(scene, turn, beside, height - len(items)) + items
        return [
            Text.assemble(fitted(left, space), " ", fitted(right, beside))
            for left, right in zip_longest(board, table, fillvalue=Text())
        ][:height]

    def progress(self, scene: Scene) -> str:
        state = scene.state
        alive = sum(sheet["kind"] == "leek" and sheet["life"] > 0 for sheet in state["fighters"])
        return f"round {state['round']} of {state['max_rounds']}, {counted(alive, 'leek')} left"

    def fighter(self, scene: Scene, fighter: str) -> Text:
        sheet = fighter_in(scene.state, fighter)
        side = sheet["side"]
        if side is None:
            return Text(f"the {sheet['name']}")
        player = scene.sides[side]["name"]
        name = f"{player}'s {sheet['name']}" if sheet["owner"] else f"{player} ({letter(side)})"
        return Text.assemble((name, side_colour(side)))

    def tell(self, scene: Scene, event: Event) -> Text | None:
        if event["type"] == "summoned":
            bulb = event["sheet"]
            return Text(f"  A {_spaced(bulb['name'])} comes up, with {bulb['life']} life.")
        who = self.fighter(scene, event["fighter"]) if "fighter" in event else Text()
        match event:
            case {"type": "moved", "cell": [x, y]}:
                return Text.assemble(who, (f" walks to {x} {y}.", "dim"))
            case {"type": "equipped", "weapon": weapon}:
                return Text.assemble(who, (f" takes its {_spaced(weapon)} in hand.", "dim"))
            case {"type": "used"}:
                return self._use(scene, event)
            case {"type": "hurt", "amount": amount, "cause": cause}:
                left = "" if cause == "nova" or not event["life"] else f", {event['life']} left"
                lost = (str(amount), "bold red")
                return Text.assemble("  ", who, " loses ", lost, LOSSES.get(cause, ""), left, ".")
            case {"type": "healed", "amount": amount, "cause": cause}:
                verb = " steals " if cause == "life_steal" else " regains "
                return Text.assemble("  ", who, verb, (str(amount), "green"), " life.")
            case {"type": "effect_gained", "effect": effect}:
                until = f" until round {effect['until']}."
                return Text.assemble("  ", who, f" has {_effect(effect)}{until}")
            case {"type": "effect_cut", "effect_id": number, "value": value}:
                effects = fighter_in(scene.state, event["fighter"])["effects"]
                cut = next(effect for effect in effects if effect["id"] == number) | {
                    "value": value
                }
                return Text.assemble("  ", who, f" is down to {_effect(cut)}.")
            case {"type": "power_gained", "reason": "kill"}:
                gain = (f"{event['amount']} power", "bold yellow")
                return Text.assemble("  ", who, " gains ", gain, f", and has {event['power']}.")
        return None

    def advice(self, scene: Scene, turn: Turn) -> Text | None:
        battle = Battle(turn)
        targets: dict[str, list[str]] = {}
        for action in turn.legal:
            if "target" in action and battle.items[action["item"]].range[0] > 0:
                targets.setdefault(action["item"], []).append(
                    label(battle.entity(action["target"]))
                )
        in_range = "; ".join(f"{item} {' '.join(labels)}" for item, labels in targets.items())
        points = f"{battle.me.tp_left} TP, {battle.me.mp_left} MP."
        return Text.assemble((points, "bold"), f" In range: {in_range or 'nobody'}.")

    def command(self, scene: Scene, turn: Turn, typed: str) -> Action:
        return action_for(Battle(turn), typed)

    def loadout_menu(self, catalog: Data) -> list[Text]:
        builds = enumerate(sorted(catalog["builds"].items()), 1)
        return [
            Text(f"Pick a build by number or name. Enter alone takes {catalog['default_build']}."),
            Text(),
            *(
                Text.assemble((f"{number:>3}  ", "bold"), fitted(name, 12), build["summary"])
                for number, (name, build) in builds
            ),
        ]

    def _use(self, scene: Scene, event: Event) -> Text:
        sheets = scene.state["fighters"]
        aimed = next((s["id"] for s in sheets if s["life"] and s["cell"] == event["at"]), None)
        line = self.fighter(scene, event["fighter"]).append(f" uses {_spaced(event['item'])}")
        if aimed is None:
            line.append(" at {} {}".format(*event["at"]))
        elif aimed != event["fighter"]:
            line.append(" on ").append(self.fighter(scene, aimed))
        return line.append(": critical!", "bold yellow") if event["critical"] else line.append(".")

    def _table(self, scene: Scene, turn: Turn | None, width: int, height: int) -> list[Text]:
        """A player gets the living from the nearest; a viewer leeks first and the dead last."""
        sheets = [s for s in scene.state["fighters"] if s["life"] or s["kind"] == "leek"]
        if turn:
            here = fighter_in(scene.state, turn.fighter)["cell"]
            sheets = sorted(
                (s for s in sheets if s["life"]), key=lambda s: distance(here, s["cell"])
            )
        else:
            sheets.sort(key=lambda sheet: (not sheet["life"], sheet["kind"] != "leek"))
        name_width = max(4, min(20, width - 33))
        heading = Text(f"{'':{name_width + 5}}{'Life':>12}{'Power':>6}{'Cell':>9}", "dim")
        return [heading, *(self._row(scene, sheet, name_width) for sheet in sheets)][:height]

    def _row(self, scene: Scene, sheet: Data, name_width: int) -> Text:
        leek = sheet["kind"] == "leek"
        name = scene.sides[sheet["side"]]["name"] if leek else f"{sheet['id']} {sheet['name']}"
        if not sheet["life"]:
            dead = Text.assemble(f" ✖ {letter(sheet['side'])} ", fitted(name, name_width))
            return Text(f"{dead.plain}{sheet['power']:>18}", "bright_black")
        return Text.assemble(
            (" ▶ " if sheet["id"] == scene.state["next"] else "   ", "bold yellow"),
            symbol(sheet),
            " ",
            fitted(Text(name, side_colour(sheet["side"])), name_width),
            " ",
            life_bar(sheet["life"], sheet["max_life"], 6),
            f"{sheet['life']:>5}",
            (f"{sheet['power']:>6}", "yellow"),
            ("{:>5}{:>4}".format(*sheet["cell"]), "dim"),
        )


def _item_list(battle: Battle, width: int) -> list[Text]:
    """Each item's cost and range. Those that are not ready are dim, and the one in hand starred."""
    me, ready = battle.me, battle.ready_items()
    entries = []
    for name in (*me.weapons, *me.chips):
        item, star = battle.items[name], "*" if name == me.weapon else " "
        entry = f"{star}{name:9.9} {item.cost}TP {item.range[0]}-{item.range[1]}"
        entries.append(Text(entry, "" if name in ready else "bright_black"))
    return in_columns(entries, width) if entries else []


def _effect(effect: Data) -> str:
    if effect["type"] == "poison":
        return f"{effect['value']} poison a turn"
    sign = "−" if effect["type"] == "shackle" else "+"
    stat = effect["stat"].upper() if effect["stat"] in ("tp", "mp") else _spaced(effect["stat"])
    return f"{sign}{effect['value']} {stat}"


def _spaced(name: str) -> str:
    return name.replace("_", " ")


DRAWING = RoyaleDrawing
