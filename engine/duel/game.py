"""One duel. In each round both fighters choose, and then both moves are revealed and played.

The first choice makes no event, rolls no dice and changes no sheet, so there is nothing that could
give it away. Apart from that choice, the view is the whole state.
"""

from collections.abc import Sequence

from fracas.engine import Action, Data, Dice, Event, Game, Outcome, View, fighter_in
from fracas.engine.duel.moves import modified_speed, perform
from fracas.engine.duel.view import FIGHTER_IDS, after, facing, move_named


class DuelGame(Game):
    def __init__(self, sheets: list[Data], max_rounds: int, dice: Dice) -> None:
        self._view: View = {"fighters": sheets, "round": 1, "max_rounds": max_rounds}
        self._dice = dice
        self._chosen: dict[str, str] = {}
        self._rounds_left = max_rounds

    def opening(self) -> View:
        return self._view

    def waiting(self) -> Sequence[str]:
        return [fighter for fighter in FIGHTER_IDS if fighter not in self._chosen]

    def legal(self, fighter: str) -> list[Action]:
        moves = fighter_in(self._view, fighter)["moves"]
        return [{"type": "move", "move": move["name"]} for move in moves if move.get("uses") != 0]

    def private(self, side: int) -> Data | None:
        move = self._chosen.get(FIGHTER_IDS[side])
        return None if move is None else {"chosen": move}

    def act(self, fighter: str, action: Action) -> list[Event]:
        self._chosen[fighter] = action["move"]
        if self.waiting():
            return []
        chosen, self._chosen = self._chosen, {}
        return self._play_round({each: chosen[each] for each in FIGHTER_IDS})

    def end_round(self) -> list[Event]:
        self._rounds_left -= 1
        if not self._rounds_left:
            self.outcome = Outcome.won_by(None)
        return []

    def _play_round(self, moves: dict[str, str]) -> list[Event]:
        speeds = {sheet["id"]: modified_speed(sheet) for sheet in self._view["fighters"]}
        tied = len(set(speeds.values())) == 1
        if tied:
            order = self._dice.shuffled(speeds)
        else:
            order = sorted(speeds, key=speeds.__getitem__, reverse=True)
        events: list[Event] = [{"type": "revealed", "moves": moves, "order": order, "tied": tied}]
        for fighter in order:
            caster, foe = facing(self._view, fighter)
            event = perform(move_named(caster, moves[fighter]), caster, foe)
            events.append(event)
            self._view = after(self._view, event)
            if not fighter_in(self._view, foe["id"])["life"]:
                self.outcome = Outcome.won_by(caster["side"])
                return [*events, {"type": "defeated", "fighter": foe["id"], "by": fighter}]
        self.round_over = True
        return events
