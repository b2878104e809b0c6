"""How a mode looks in a terminal. `Drawing` is both the interface and the plain default.

A drawing returns lines of `Text`, which is never read as markup. Whoever shows them removes control
codes and crops them, so a drawing may use names and server text as they come.
"""

import json
from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text

from fracas.clients.loadouts import menu_index
from fracas.clients.results import team_of, teams_of
from fracas.clients.terminal.text import fitted, side_colour, side_name
from fracas.engine import Action, Data, Event, Turn, fighter_in
from fracas.engine.scene import Scene


class Drawing:
    commands: ClassVar[Sequence[str]] = ()
    """Lines that explain the typed commands. If there are any, they replace the numbered menu."""

    def picture(self, scene: Scene, turn: Turn | None, width: int, height: int) -> list[Text]:
        """The fight as it stands, in at most `height` lines. `turn` is the viewer's own."""
        lines = []
        has_teams = 1 < len(teams_of(scene.sides)) < len(scene.sides)
        for sheet in scene.state["fighters"]:
            mark = "▶ " if turn and turn.fighter == sheet["id"] else "  "
            owner = "" if sheet["side"] is None else side_name(scene, sheet["side"])
            name = fitted(self.fighter(scene, sheet["id"]), 14)
            stats = fields(sheet, but=("id", "kind", "side", "name"))
            if has_teams and sheet["side"] is not None:
                stats = f"team {team_of(scene.sides, sheet['side']) + 1}  {stats}"
            lines.append(Text.assemble(mark, name, " ", fitted(owner, 14), " ", stats))
        if rest := fields(scene.state, but=("fighters",)):
            lines.append(Text(f"  {rest}", "dim"))
        if turn and turn.secrets:
            lines.append(Text(f"  Only you see: {fields(turn.secrets)}"))
        return lines

    def progress(self, scene: Scene) -> str:
        """How far the fight has come, in a few words for the top line."""
        return ""

    def fighter(self, scene: Scene, fighter: str) -> Text:
        """What the log calls a fighter."""
        try:
            sheet = fighter_in(scene.state, fighter)
        except KeyError:  # Summoned, in a mode whose rules are not installed here.
            return Text(fighter)
        team = None if sheet["side"] is None else team_of(scene.sides, sheet["side"])
        return Text.assemble((str(sheet.get("name", fighter)), side_colour(team)))

    def tell(self, scene: Scene, event: Event) -> Text | None:
        """One of the mode's own events in words, given the scene before it. None skips it."""
        what, rest = event["type"].replace("_", " "), fields(event, but=("type",))
        return Text(f"{what}: {rest}" if rest else what)

    def choice(self, scene: Scene, turn: Turn, action: Action) -> Text:
        """A legal action in words, for the numbered menu."""
        kind, rest = str(action.get("type", "")), fields(action, but=("type",))
        return Text(f"{kind} {rest}".strip())

    def advice(self, scene: Scene, turn: Turn) -> Text | None:
        """A line under the menu."""
        return None

    def command(self, scene: Scene, turn: Turn, typed: str) -> Action:
        """The action that a typed line stands for. Raises `FracasError`, saying what is wrong."""
        return turn.legal[menu_index(typed, len(turn.legal))]

    def loadout_menu(self, catalog: Data) -> list[Text]:
        """What to type, then the catalogue. With no lines, the player is not asked."""
        return []

    def loadout(self, catalog: Data, typed: str) -> object:
        """The loadout that a typed line stands for. Raises `FracasError`, saying what is wrong."""
        return typed


def fields(data: Data, but: Sequence[str] = ()) -> str:
    """A map as `key value, key value`."""
    return ", ".join(
        f"{key} {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in data.items()
        if key not in but
    )
