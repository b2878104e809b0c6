"""A fight's combat log. Events that all modes share are told here, the rest by a mode's drawing."""

from collections.abc import Iterable, Iterator

from rich.text import Text

from fracas.clients.results import teams_of
from fracas.clients.terminal.drawing import Drawing, fields
from fracas.clients.terminal.drawings import drawing_for
from fracas.clients.terminal.text import harmless_line, side_name, side_names
from fracas.engine import Event
from fracas.engine.registry import installed_modes
from fracas.engine.scene import Scene, winners_of


def narrate(events: Iterable[Event]) -> Iterator[Text]:
    """The log of a whole fight, from its `fight_started`, in lines that are safe to print."""
    remaining = iter(events)
    if (first := next(remaining, None)) is None:
        return
    narrator = Narrator(Scene.opening(first))
    yield narrator.introduction()
    for event in remaining:
        if line := narrator.tell(event):
            yield line


class Narrator:
    """Follows a fight from any scene on."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.drawing: Drawing = drawing_for(scene.mode)
        self._rules = installed_modes().get(scene.mode)
        self.title = self._rules.title if self._rules else scene.mode
        self._went_away = False

    def introduction(self) -> Text:
        scene = self.scene
        teams = [side_names(scene, team) for team in teams_of(scene.sides)]
        between = ", " if len(teams) == len(scene.sides) > 2 else " against "
        title = f"{self.title} ({fields(scene.options)})" if scene.options else self.title
        return harmless_line(Text.assemble((f"{title}: ", "bold"), Text(between).join(teams)))

    def tell(self, event: Event) -> Text | None:
        """Move the scene on by one event, and put that event in words."""
        line = self._words(event)
        self._went_away = event["type"] == "timed_out" and event["away"]
        self.scene = self.scene.after(event, self._rules)
        return harmless_line(line) if line else None

    def _words(self, event: Event) -> Text | None:
        scene = self.scene
        match event["type"]:
            case "defeated":
                victim = self._fighter(event["fighter"])
                line = Text.assemble(("✖ ", "red"), victim, (" is defeated", "bold"))
                if event["by"] not in (None, event["fighter"]):
                    line += Text.assemble(" by ", self._fighter(event["by"]))
                return line + "."
            case "round_ended":
                return Text(f"── end of round {event['round']} ──", "dim")
            case "timed_out":
                rest = "until they are back" if event["away"] else "this turn"
                words = (f" runs out of time, so the autopilot plays {rest}.", "yellow")
                return Text.assemble(side_name(scene, event["side"]), words)
            case "autopilot" if self._went_away:
                return None
            case "autopilot":
                what = "hands over to the autopilot" if event["on"] else "takes the controls back"
                return Text.assemble(side_name(scene, event["side"]), f" {what}.")
            case "forfeited":
                return Text.assemble(side_name(scene, event["side"]), " forfeits.")
            case "fight_ended":
                return verdict(scene, event)
        return self.drawing.tell(scene, event)

    def _fighter(self, fighter: str) -> Text:
        """A name that two sides field goes by its owner's name too."""
        scene, name = self.scene, self.drawing.fighter(self.scene, fighter)
        sides = {
            sheet["id"]: sheet["side"]
            for sheet in scene.state["fighters"]
            if sheet["side"] is not None
            and self.drawing.fighter(scene, sheet["id"]).plain == name.plain
        }
        if fighter in sides and len(set(sides.values())) > 1:
            return Text.assemble(side_name(scene, sides[fighter]), "'s ", name)
        return name


def verdict(scene: Scene, ended: Event) -> Text:
    if ended["reason"] == "aborted":
        return Text("The fight was aborted, and does not count.", "bold")
    if ended["reason"] == "lost":
        return Text("The fight is lost.", "bold")
    if winners := winners_of(ended):
        verb = " wins" if len(winners) == 1 else " win"
        how = f"{verb} by forfeit." if ended["reason"] == "forfeit" else f"{verb}!"
        return Text.assemble(("★ ", "yellow"), side_names(scene, winners), (how, "bold"))
    first = [side_name(scene, side) for side, place in enumerate(ended["places"]) if place == 1]
    if len(first) == len(scene.sides):
        return Text("The fight is a draw.", "bold")
    return Text.assemble(("The fight is a draw between ", "bold"), Text(", ").join(first), ".")
