"""One battle: the initiative list is made once, and each round runs down it."""

from collections.abc import Sequence

from fracas.engine import Action, Data, Dice, Event, Game, Outcome, View
from fracas.engine.army.battle import Battle
from fracas.engine.army.catalog import ArmyContent
from fracas.engine.army.platoon import Platoon
from fracas.engine.army.spells import SPELLS

SIDES = (0, 1)


class ArmyGame(Game):
    def __init__(self, content: ArmyContent, loadouts: Sequence[Data], dice: Dice) -> None:
        self._content = content
        self._loadouts = loadouts
        self._dice = dice
        self._platoons = {platoon.id: platoon for platoon in _deploy(content, loadouts)}
        magic_levels = [loadout["magic_level"] for loadout in loadouts]
        self._battle = Battle(content, list(self._platoons.values()), magic_levels)
        self._order: list[Platoon] = []
        self._yet_to_act: list[Platoon] = []
        self._round = 1

    def opening(self) -> View:
        spells = self._content.spells
        view = {
            "fighters": [platoon.sheet(spells) for platoon in self._platoons.values()],
            "armies": [
                {"name": loadout["army"], "magic_level": loadout["magic_level"], "m": str(m)}
                for loadout, m in zip(self._loadouts, self._battle.m, strict=True)
            ],
            "order": [],
            "next": None,
            "round": 1,
            "max_rounds": self._content.max_rounds,
        }
        changed = SPELLS.changes_in(spells)
        return view | {"spells": changed} if changed else view

    def begin(self) -> list[Event]:
        events = self._battle.set_initiative()
        # The sort is stable, so the shuffle draws the ties.
        drawn = self._dice.shuffled(self._battle.platoons)
        self._order = sorted(drawn, key=lambda platoon: -platoon.initiative)
        order = [platoon.id for platoon in self._order]
        initiative = [platoon.initiative for platoon in self._order]
        events.append({"type": "initiative_set", "order": order, "initiative": initiative})
        return events + self._open_round()

    def waiting(self) -> Sequence[str]:
        return [platoon.id for platoon in self._yet_to_act[:1]]

    def legal(self, fighter: str) -> list[Action]:
        foes = self._battle.foes(self._platoons[fighter])
        return [{"type": "attack", "target": foe.id} for foe in foes]

    def act(self, fighter: str, action: Action) -> list[Event]:
        battle, platoon = self._battle, self._platoons[fighter]
        standing = [*battle.foes(platoon), platoon]
        events = battle.take_turn(platoon, self._platoons[action["target"]], self._dice)
        events += [
            {"type": "defeated", "fighter": fallen.id, "by": fighter}
            for fallen in standing
            if not fallen.hp
        ]
        left = [side for side in SIDES if battle.living(side)]
        if len(left) < len(SIDES):
            return events + self._end(left[0] if left else None)
        self._yet_to_act = [other for other in self._yet_to_act[1:] if other.hp]
        self.round_over = not self._yet_to_act
        return events + self._announce_turn()

    def end_round(self) -> list[Event]:
        if self._round == self._content.max_rounds:
            return self._end(None)
        self._round += 1
        return self._open_round()

    def forfeit(self, side: int) -> list[Event]:
        return self._end(1 - side)

    def _open_round(self) -> list[Event]:
        self._yet_to_act = [platoon for platoon in self._order if platoon.hp]
        return self._announce_turn()

    def _announce_turn(self) -> list[Event]:
        return [
            {"type": "turn_began", "fighter": fighter, "round": self._round}
            for fighter in self.waiting()
        ]

    def _end(self, winner: int | None) -> list[Event]:
        """Count the dead, then raise them."""
        losses: list[dict[str, int]] = [{} for _ in SIDES]
        for platoon in self._battle.platoons:
            losses[platoon.side][platoon.name] = platoon.max_count - platoon.count
        events = [{"type": "losses_counted", "side": s, "losses": losses[s]} for s in SIDES]
        deaths = sum(sum(lost.values()) for lost in losses)
        raised = []
        for side in SIDES:
            casts = self._battle.raise_dead(side, deaths)
            raised.append(sum(cast["raised"] for cast in casts))
            events += casts
        self.outcome = Outcome.won_by(winner, report={"losses": losses, "raised": raised})
        return events


def _deploy(content: ArmyContent, loadouts: Sequence[Data]) -> list[Platoon]:
    units = {unit.name: unit for unit in content.units}
    return [
        Platoon(
            id=f"{'ab'[side]}{place}",
            side=side,
            name=(unit := units[spec["unit"]]).name,
            level=unit.level,
            strength=unit.strength,
            unit_hp=unit.hit_points,
            initiative=unit.initiative,
            magic_immune=unit.magic_immune,
            spell=spec["spell"],
            max_count=spec["count"],
            hp=spec["count"] * unit.hit_points,
        )
        for side, loadout in enumerate(loadouts)
        for place, spec in enumerate(loadout["platoons"], 1)
    ]
