"""A fight's combat log. Events that all modes share are told here, the rest by a mode's drawing."""

from collections.abc import Iterable, Iterator

from rich.text import Text

from fracas.clients.terminal.drawing import Drawing
from fracas.clients.terminal.drawings import drawing_for
from fracas.clients.terminal.text import harmless_line, side_name
from fracas.engine import Event
from fracas.engine.registry import installed_modes
from fracas.engine.scene import Scene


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

    def introduction(self) -> Text:
        names = [side_name(self.scene, side) for side in range(len(self.scene.sides))]
        between = Text(" against " if len(names) == 2 else ", ")
        return harmless_line(Text.assemble((f"{self.title}: ", "bold"), between.join(names)))

    def tell(self, event: Event) -> Text | None:
        """Move the scene on by one event, and put that event in words."""
        line = self._words(event)
        self.scene = self.scene.after(event, self._rules)
        return harmless_line(line) if line else None

    def _words(self, event: Event) -> Text | None:
        scene, fighter = self.scene, self.drawing.fighter
        match event["type"]:
            case "defeated":
                victim = fighter(scene, event["fighter"])
                line = Text.assemble(("✖ ", "red"), victim, (" is defeated", "bold"))
                if event["by"] not in (None, event["fighter"]):
                    line += Text.assemble(" by ", fighter(scene, event["by"]))
                return line + "."
            case "round_ended":
                return Text(f"── end of round {event['round']} ──", "dim")
            case "autopilot":
                what = "hands over to the autopilot" if event["on"] else "takes the controls back"
                return Text.assemble(side_name(scene, event["side"]), f" {what}.")
            case "forfeited":
                return Text.assemble(side_name(scene, event["side"]), " forfeits.")
            case "fight_ended":
                return verdict(scene, event)
        return self.drawing.tell(scene, event)


def verdict(scene: Scene, ended: Event) -> Text:
    if ended["reason"] == "aborted":
        return Text("The fight was aborted, and does not count.", "bold")
    if ended["winner"] is not None:
        how = " wins by forfeit." if ended["reason"] == "forfeit" else " wins!"
        return Text.assemble(("★ ", "yellow"), side_name(scene, ended["winner"]), (how, "bold"))
    first = [side_name(scene, side) for side, place in enumerate(ended["places"]) if place == 1]
    if len(first) == len(scene.sides):
        return Text("The fight is a draw.", "bold")
    return Text.assemble(("The fight is a draw between ", "bold"), Text(", ").join(first), ".")
