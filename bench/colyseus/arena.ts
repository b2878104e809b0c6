// The arena's rules, with no knowledge of Colyseus. Before it measures, the benchmark checks that
// they give the same events and prompts as the engine's.

export type Element = "fire" | "water" | "earth";
export type Buff = "attack" | "defense" | "holy" | "turncoat";
export type Action = { type: "attack" } | { type: "skill"; target: string };
export type FightEvent = { type: string; [field: string]: unknown };
/** One of 0 to `bound - 1`. */
export type Dice = (bound: number) => number;
type Factors = Record<string, [number, number]>;

export interface Hero {
  name: string;
  element: Element;
  pow: number;
  defense: number;
  leth: number;
  crtr: number;
  lp: number;
  buffs: Buff[];
  skill: Buff;
}

export interface Content {
  heroes: Hero[];
  buff_turns: number;
  skill_cooldown: number;
  max_turns: number;
  second_side_lp_percent: number;
}

export interface Sheet extends Hero {
  id: string;
  kind: "hero";
  side: number;
  max_lp: number;
  cooldown: number;
  buff_turns: Partial<Record<Buff, number>>;
  counts_as: Element;
}

const FEARS = { fire: "water", water: "earth", earth: "fire" } as const;
const FULL_DEFENSE = 7500;
const ATTACK_ONLY: Action[] = [{ type: "attack" }];

function countsAs(element: Element, buffs: Buff[]): Element {
  return buffs.includes("turncoat") ? FEARS[element] : element;
}

function affinity(attacker: Sheet, defender: Sheet): number {
  if (attacker.buffs.includes("holy") || defender.buffs.includes("holy")) return 0;
  if (attacker.counts_as === defender.counts_as) return 0;
  return FEARS[defender.counts_as] === attacker.counts_as ? 1 : -1;
}

function factorsOf(attacker: Sheet, defender: Sheet, critical: boolean): Factors {
  const factors: Factors = {};
  if (critical) factors.critical = [7500 + attacker.leth, 5000];
  if (attacker.buffs.includes("attack")) factors.attack_buff = [5, 4];
  if (attacker.buffs.includes("holy")) factors.holy_buff = [4, 5];
  else if (defender.defense) {
    factors.defense = [Math.max(0, FULL_DEFENSE - defender.defense), FULL_DEFENSE];
  }
  if (defender.buffs.includes("defense")) factors.defense_buff = [3, 4];
  const edge = affinity(attacker, defender);
  if (edge > 0) factors.advantage = [6, 5];
  if (edge < 0) factors.disadvantage = [4, 5];
  return factors;
}

function damageOf(power: number, factors: Factors): number {
  let dividend = power;
  let divisor = 1;
  for (const [numerator, denominator] of Object.values(factors)) {
    dividend *= numerator;
    divisor *= denominator;
  }
  return Math.floor(dividend / divisor);
}

function sheetOf(hero: Hero, side: number, place: number, lpPercent: number): Sheet {
  const lp = Math.floor((hero.lp * lpPercent) / 100);
  return {
    id: `${"ab"[side]}${place + 1}`,
    kind: "hero",
    side,
    name: hero.name,
    element: hero.element,
    pow: hero.pow,
    defense: hero.defense,
    leth: hero.leth,
    crtr: hero.crtr,
    lp,
    max_lp: lp,
    skill: hero.skill,
    cooldown: 0,
    buff_turns: {},
    buffs: hero.buffs,
    counts_as: countsAs(hero.element, hero.buffs),
  };
}

export class Arena {
  active: Sheet;
  /** Undefined while the fight goes on, and null for a draw. */
  winner: number | null | undefined;
  private readonly content: Content;
  private readonly dice: Dice;
  private readonly starter: number;
  private readonly fighters: Sheet[];
  /** Each side's living heroes, the next to play first. */
  private readonly lines: Sheet[][];
  private yetToPlay: Set<Sheet>;
  private withSkill: Action[];
  private round = 1;
  private turn = 1;

  constructor(content: Content, teams: Hero[][], dice: Dice) {
    this.content = content;
    this.dice = dice;
    this.starter = dice(2);
    this.lines = teams.map((team, side) => {
      const lpPercent = side === this.starter ? 100 : 100 + content.second_side_lp_percent;
      return team.map((hero, place) => sheetOf(hero, side, place, lpPercent));
    });
    this.fighters = this.lines.flat();
    this.active = this.lines[this.starter][0];
    this.yetToPlay = new Set(this.fighters);
    this.withSkill = this.everyAction();
  }

  get view() {
    const { fighters, starter, round, turn } = this;
    const { max_turns } = this.content;
    return { fighters, starter, next: this.active.id, round, turn, max_turns };
  }

  get legal(): Action[] {
    return this.active.cooldown ? ATTACK_ONLY : this.withSkill;
  }

  allows(action: Action): boolean {
    if (action.type === "attack") return true;
    return this.legal.some((each) => each.type === "skill" && each.target === action.target);
  }

  play(action: Action): FightEvent[] {
    const hero = this.active;
    const cooling = hero.cooldown > 0;
    const events = action.type === "skill" ? [this.cast(hero, action.target)] : [];

    const target = this.targetOf(hero);
    const factors = factorsOf(hero, target, this.dice(100) < hero.crtr);
    const damage = damageOf(hero.pow, factors);
    target.lp = Math.max(0, target.lp - damage);
    const attacked: FightEvent = {
      type: "attacked",
      fighter: hero.id,
      target: target.id,
      damage,
      lp: target.lp,
      factors,
    };
    events.push(attacked);
    if (!target.lp) events.push(this.defeat(target, hero));

    if (cooling) attacked.cooldown = --hero.cooldown;
    if (Object.keys(hero.buff_turns).length) {
      this.wearOff(hero, events);
      attacked.buff_turns = hero.buff_turns;
    }
    attacked.next = this.passTurn(hero, events);
    return events;
  }

  private living(): Sheet[] {
    return this.fighters.filter((fighter) => fighter.lp);
  }

  private everyAction(): Action[] {
    const skills = this.living().map(({ id }): Action => ({ type: "skill", target: id }));
    return [...ATTACK_ONLY, ...skills];
  }

  private targetOf(hero: Sheet): Sheet {
    const foes = this.lines[1 - hero.side];
    const best = Math.max(...foes.map((foe) => affinity(hero, foe)));
    const exposed = foes.filter((foe) => affinity(hero, foe) === best);
    return exposed[exposed.length > 1 ? this.dice(exposed.length) : 0];
  }

  private cast(caster: Sheet, target: string): FightEvent {
    const bearer = this.fighters[this.fighters.findIndex(({ id }) => id === target)];
    const buff = caster.skill;
    const held = bearer.buffs.includes(buff);
    const turns = held && !(buff in bearer.buff_turns) ? null : this.content.buff_turns;
    if (!held) this.setBuffs(bearer, [...bearer.buffs, buff]);
    if (turns) bearer.buff_turns = { ...bearer.buff_turns, [buff]: turns };
    caster.cooldown = this.content.skill_cooldown;
    const { buffs, counts_as } = bearer;
    const { id: fighter, cooldown } = caster;
    return { type: "skill_cast", fighter, target, buff, turns, cooldown, buffs, counts_as };
  }

  private defeat(fallen: Sheet, killer: Sheet): FightEvent {
    const line = this.lines[fallen.side];
    line.splice(line.indexOf(fallen), 1);
    this.yetToPlay.delete(fallen);
    this.withSkill = this.everyAction();
    return { type: "defeated", fighter: fallen.id, by: killer.id };
  }

  private wearOff(hero: Sheet, events: FightEvent[]): void {
    const held = Object.entries(hero.buff_turns) as [Buff, number][];
    hero.buff_turns = {};
    for (const [buff, turns] of held) {
      if (turns > 1) {
        hero.buff_turns[buff] = turns - 1;
      } else {
        const buffs = hero.buffs.filter((each) => each !== buff);
        this.setBuffs(hero, buffs);
        events.push({
          type: "buff_ended",
          fighter: hero.id,
          buff,
          buffs,
          counts_as: hero.counts_as,
        });
      }
    }
  }

  private setBuffs(hero: Sheet, buffs: Buff[]): void {
    hero.buffs = buffs;
    hero.counts_as = countsAs(hero.element, buffs);
  }

  private passTurn(hero: Sheet, events: FightEvent[]): string | null {
    const friends = this.lines[hero.side];
    const foes = this.lines[1 - hero.side];
    if (!foes.length || this.turn === this.content.max_turns) {
      this.winner = foes.length ? null : hero.side;
      return null;
    }
    this.turn++;
    this.yetToPlay.delete(hero);
    if (!this.yetToPlay.size) {
      events.push({ type: "round_ended", round: this.round++ });
      this.yetToPlay = new Set(this.living());
    }
    friends.shift();
    friends.push(hero);
    this.active = foes[0];
    return this.active.id;
  }
}
