"""One fight: sides alternate, and each rotates through its living heroes.

A turn is a skill, if the hero casts it, then a blow, then what buffs do to the hero's life. Its own
buffs and cooldown then count down. A round is over once every living hero has had a turn.
"""

from collections.abc import Sequence

from msgspec.structs import asdict

from fracas.engine import Action, Data, Dice, Event, Game, Outcome, View
from fracas.engine.arena.blow import Combatant, after_blow, strike
from fracas.engine.arena.catalog import TEAM_SIZE, ArenaContent, CatalogHero
from fracas.engine.arena.rules import BUFFS, Rules
from fracas.engine.arena.view import FIGHTER_IDS, PLACE_OF

# Every fight offers the same few actions, so they share them.
ATTACK: Action = {"type": "attack"}
ATTACK_ONLY = [ATTACK]
SKILL_ON: dict[str, Action] = {each: {"type": "skill", "target": each} for each in FIGHTER_IDS}


class Fighter(Combatant):
    """A hero in a fight. `buff_turns` holds the buffs that will run out, and is never mutated."""

    def __init__(self, rules: Rules, place: int, listed: CatalogHero, lp_percent: int) -> None:
        super().__init__(rules, asdict(listed) | {"lp": listed.lp * lp_percent // 100})
        self.id = FIGHTER_IDS[place]
        self.side = place // TEAM_SIZE
        self.listed = listed
        self.buff_turns: dict[str, int] = {}
        self.cooldown = 0

    def sheet(self) -> Data:
        return {
            "id": self.id,
            "kind": "hero",
            "side": self.side,
            "name": self.listed.name,
            "element": self.listed.element,
            "pow": self.pow,
            "defense": self.defense,
            "leth": self.leth,
            "crtr": self.crtr,
            "lp": self.lp,
            "max_lp": self.lp,
            "skill": self.listed.skill,
            "cooldown": self.cooldown,
            "buff_turns": self.buff_turns,
            **self.buff_state(),
        }

    def buff_state(self) -> Data:
        """The fields of a sheet that change when a buff comes or goes."""
        return {"buffs": self.buffs, "counts_as": self.counts_as}


class ArenaGame(Game):
    def __init__(self, content: ArenaContent, heroes: Sequence[CatalogHero], dice: Dice) -> None:
        """`heroes` are side 0's three, then side 1's."""
        self._content = content
        self._dice = dice
        starter = dice.below(2)
        second = 100 + content.second_side_lp_percent
        self._fighters = [
            Fighter(content, place, listed, 100 if place // TEAM_SIZE == starter else second)
            for place, listed in enumerate(heroes)
        ]
        # Each side's living heroes, the next to play first.
        self._lines = (self._fighters[:TEAM_SIZE], self._fighters[TEAM_SIZE:])
        self._active = self._lines[starter][0]
        self._turns = 0
        self._yet_to_play = set(FIGHTER_IDS)
        self._with_skill = [ATTACK, *SKILL_ON.values()]

    def opening(self) -> View:
        view = {
            "fighters": [fighter.sheet() for fighter in self._fighters],
            "starter": self._active.side,
            "next": self._active.id,
            "round": 1,
            "turn": 1,
            "max_turns": self._content.max_turns,
        }
        changed = BUFFS.changes_in(self._content.buffs)
        return view | {"buffs": changed} if changed else view

    def waiting(self) -> Sequence[str]:
        return (self._active.id,)

    def legal(self, fighter: str) -> list[Action]:
        return ATTACK_ONLY if self._active.cooldown else self._with_skill

    def act(self, fighter: str, action: Action) -> list[Event]:
        hero = self._active
        friends, foes = self._lines[hero.side], self._lines[1 - hero.side]
        cooling = hero.cooldown
        events = [self._cast(hero, action["target"])] if action["type"] == "skill" else []

        target, damage, lost, factors = strike(hero, foes, self._dice)
        attacked: Event = {
            "type": "attacked",
            "fighter": fighter,
            "target": target.id,
            "damage": damage,
            "lp": target.lp,
            "factors": factors,
        }
        events.append(attacked)
        if not target.lp:
            events.append(self._defeat(target, hero))
        if hero.steals_percent or hero.lp_per_turn or target.returns_percent:
            events += self._after_blow(hero, target, lost, bool(foes))

        if cooling:
            attacked["cooldown"] = hero.cooldown = cooling - 1
        if hero.buff_turns:
            events += self._wear_off(hero)
            attacked["buff_turns"] = hero.buff_turns
        attacked["next"] = self._pass_turn(friends, foes)
        return events

    def end_round(self) -> list[Event]:
        self._yet_to_play = {fighter.id for fighter in self._fighters if fighter.lp}
        return []

    def _cast(self, caster: Fighter, target: str) -> Event:
        bearer, skill = self._fighters[PLACE_OF[target]], caster.listed.skill
        caster.cooldown = self._content.skill_cooldown
        turns = None
        if skill not in bearer.listed.buffs:
            turns = self._content.buff_turns
            bearer.set_buffs([*bearer.buffs, skill])
            bearer.buff_turns = bearer.buff_turns | {skill: turns}
        return {
            "type": "skill_cast",
            "fighter": caster.id,
            "target": target,
            "buff": skill,
            "turns": turns,
            "cooldown": caster.cooldown,
            **bearer.buff_state(),
        }

    def _after_blow(self, hero: Fighter, target: Fighter, lost: int, goes_on: bool) -> list[Event]:
        events = []
        for cause, change in after_blow(hero, target, lost, goes_on):
            changed = {"fighter": hero.id, "cause": cause, "change": change, "lp": hero.lp}
            events.append({"type": "lp_changed"} | changed)
            if not hero.lp:
                events.append(self._defeat(hero, target if cause == "returns" else hero))
        return events

    def _defeat(self, fallen: Fighter, killer: Fighter) -> Event:
        self._lines[fallen.side].remove(fallen)
        self._yet_to_play.discard(fallen.id)
        self._with_skill = [ATTACK, *(SKILL_ON[each.id] for each in self._fighters if each.lp)]
        return {"type": "defeated", "fighter": fallen.id, "by": killer.id}

    def _wear_off(self, hero: Fighter) -> list[Event]:
        events = []
        held, hero.buff_turns = hero.buff_turns, {}
        for buff, turns in held.items():
            if turns > 1:
                hero.buff_turns[buff] = turns - 1
            else:
                hero.set_buffs(name for name in hero.buffs if name != buff)
                events.append(
                    {"type": "buff_ended", "fighter": hero.id, "buff": buff, **hero.buff_state()}
                )
        return events

    def _pass_turn(self, friends: list[Fighter], foes: list[Fighter]) -> str | None:
        """Who plays next, if anyone does."""
        self._turns += 1
        if not (friends and foes) or self._turns == self._content.max_turns:
            standing = [line[0].side for line in self._lines if line]
            self.outcome = Outcome.won_by(standing[0] if len(standing) == 1 else None)
            return None
        self._yet_to_play.discard(self._active.id)
        self.round_over = not self._yet_to_play
        if self._active.lp:
            friends.append(friends.pop(0))
        self._active = foes[0]
        return self._active.id
