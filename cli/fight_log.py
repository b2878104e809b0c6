"""Printing a fight in words or as JSON, whole or narrowed to one fighter."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from fracas.clients.terminal.narration import Narrator, narrate
from fracas.engine import Data, Event, FracasError, unknown
from fracas.engine.scene import Scene

FighterOption = Annotated[
    str | None,
    typer.Option(
        "--fighter",
        metavar="NAME",
        help="Show only what concerns one fighter, given by name or id, or one side, by name.",
    ),
]


def show_fight(by_command: Iterable[list[Event]], as_json: bool, fighter: str | None) -> None:
    """`by_command` holds the events of each command, from the fight's start."""
    if fighter is None:
        events: Iterable[Event] = chain.from_iterable(by_command)
        lines: Iterable[Text] = narrate(events)
    else:
        kept = _narrowed(iter(by_command), fighter)
        events, lines = (event for event, _ in kept), (line for _, line in kept if line)
    if as_json:
        for event in events:
            print(json.dumps(event, separators=(",", ":")))
        return
    console = Console(soft_wrap=True, highlight=False, markup=False, emoji=False)
    for line in lines:
        console.print(line)


def _narrowed(by_command: Iterator[list[Event]], name: str) -> Iterator[tuple[Event, Text | None]]:
    """The events that name the fighter, with the actions behind them and their rounds' ends."""
    started, *opening = next(by_command)
    narrator = Narrator(Scene.opening(started))
    sides, fighters = _called(narrator, name)
    yield started, narrator.introduction()
    told_this_round = False
    for events in chain([opening], by_command):
        told = [(event, narrator.tell(event)) for event in events]
        fighters |= {
            each["id"] for each in narrator.scene.state["fighters"] if each["side"] in sides
        }
        cause = None
        for position, (event, line) in enumerate(told):
            if event["type"] == "round_ended":
                if told_this_round:
                    yield event, line
                told_this_round, cause = False, None
            elif event["type"] == "fight_ended":
                yield event, line
            elif event.get("side") in sides or _names_any(event, fighters):
                if cause and line:
                    yield cause
                    cause = None
                yield event, line
                told_this_round |= line is not None
            elif position == 0 and line:
                cause = event, line


def _called(narrator: Narrator, name: str) -> tuple[list[int], set[str]]:
    """The sides and the fighters that go by a name."""
    scene, wanted = narrator.scene, name.strip().casefold()

    def names_of(sheet: Data) -> list[str]:
        return [sheet["id"], narrator.drawing.fighter(scene, sheet["id"]).plain]

    sheets = scene.state["fighters"]
    sides = [side["side"] for side in scene.sides if side["name"].casefold() == wanted]
    fighters = {each["id"] for each in sheets if wanted in map(str.casefold, names_of(each))}
    if not sides and not fighters:
        known = [side["name"] for side in scene.sides] + [each["id"] for each in sheets]
        raise FracasError(unknown("fighter", name, known))
    return sides, fighters


def _names_any(value: object, fighters: set[str]) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return any(_names_any(each, fighters) for each in value)
    return value in fighters
