"""What a viewer knows of a fight: its first event, with every later one folded in."""

from typing import Any, Self

from msgspec import Struct

from fracas.engine.guard import guarded
from fracas.engine.mode import AnyMode, Data, Event, View


def fighter_in(view: View, fighter: str) -> Data:
    """A fighter's sheet. Raises `KeyError` if the view has no such fighter."""
    sheets: list[Data] = view["fighters"]
    for sheet in sheets:
        if sheet["id"] == fighter:
            return sheet
    raise KeyError(fighter)


def with_fighter(view: View, fighter: str, /, **changes: Any) -> View:
    """A view in which one fighter's sheet has changed, for a mode's `apply`."""
    fighters = view["fighters"].copy()
    for index, sheet in enumerate(fighters):
        if sheet["id"] == fighter:
            fighters[index] = sheet | changes
            view = view.copy()
            view["fighters"] = fighters
            return view
    raise KeyError(fighter)


def winners_of(fight_ended: Event) -> list[int]:
    """The winning sides. A fight of event format 1 names only a `winner`."""
    winner = fight_ended.get("winner")
    return fight_ended.get("winners") or ([] if winner is None else [winner])


class Scene(Struct, frozen=True):
    """A fight as of event `seq`. `result` is its `fight_ended`, once that has come."""

    mode: str
    sides: list[Data]
    state: View
    seq: int
    result: Event | None = None
    options: Data | None = None

    @classmethod
    def opening(cls, fight_started: Event) -> Self:
        mode, sides, state = (fight_started[field] for field in ("mode", "sides", "state"))
        return cls(mode, sides, state, 1, options=fight_started.get("options"))

    def after(self, event: Event, rules: AnyMode | None) -> "Scene":
        """The scene one event later. Without the mode's rules, `state` stays as it was."""
        sides = self.sides
        if event["type"] == "autopilot":
            sides = sides.copy()
            sides[event["side"]] = sides[event["side"]] | {"autopilot": event["on"]}
        state = guarded(rules, rules.apply, self.state, event) if rules else self.state
        result = event if event["type"] == "fight_ended" else None
        return Scene(self.mode, sides, state, self.seq + 1, result, self.options)
