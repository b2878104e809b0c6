"""What Fracas needs to know of the game, and how its events change what viewers see."""

from collections.abc import Sequence
from pathlib import Path

from fracas.cli.starter.game import Bout, Content
from fracas.engine import Data, Dice, Event, Game, Mode, View, with_fighter


class BoutMode(Mode[Content]):
    name = "starter"
    title = "Starter"
    summary = "Strike now, or focus and strike harder."
    rules_version = 1  # Raise this whenever the same seed and actions would give other events.
    content_type = Content
    content_folder = Path(__file__).with_name("content")

    def start(self, content: Content, loadouts: Sequence[Data], dice: Dice, rated: bool) -> Game:
        return Bout(content, dice)

    def apply(self, view: View, event: Event) -> View:
        if event["type"] == "focused":
            return with_fighter(view, event["fighter"], power=event["power"])
        if event["type"] == "hit":
            view = with_fighter(view, event["by"], power=1)
            return with_fighter(view, event["target"], life=event["life"])
        return view
