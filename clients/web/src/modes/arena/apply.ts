import { type CommonEvent, fighterIn, withFighter } from "../../fight/scene.ts";

export interface BuffRule {
  dealt_percent?: number;
  taken_percent?: number;
  returns_percent?: number;
  steals_percent?: number;
  lp_per_turn?: number;
  ignores_defense?: boolean;
  neutral?: boolean;
  turncoat?: boolean;
}

export interface CatalogHero {
  name: string;
  element: string;
  pow: number;
  defense: number;
  leth: number;
  crtr: number;
  lp: number;
  buffs: string[];
  skill: string;
}

export interface Hero extends CatalogHero {
  id: string;
  kind: string;
  side: number;
  max_lp: number;
  buff_turns: Partial<Record<string, number>>;
  counts_as: string;
  cooldown: number;
}

type Buffs = Pick<Hero, "buffs" | "counts_as">;

export interface Attacked extends Partial<Pick<Hero, "cooldown" | "buff_turns">> {
  type: "attacked";
  fighter: string;
  target: string;
  damage: number;
  lp: number;
  factors: Record<string, [numerator: number, denominator: number]>;
  next: string | null;
}

export interface Arena {
  view: {
    fighters: Hero[];
    next: string | null;
    round: number;
    turn: number;
    buffs?: Record<string, BuffRule>;
  };
  event:
    | Attacked
    | ({
        type: "skill_cast";
        fighter: string;
        target: string;
        buff: string;
        turns: number | null;
        cooldown: number;
      } & Buffs)
    | {
        type: "lp_changed";
        fighter: string;
        cause: "steals" | "returns" | "per_turn";
        change: number;
        lp: number;
      }
    | ({ type: "buff_ended"; fighter: string; buff: string } & Buffs);
  action: { type: "attack" } | { type: "skill"; target: string };
  catalog: {
    heroes: CatalogHero[];
    elements?: Record<string, string[]>;
    buffs?: Record<string, BuffRule>;
  };
  loadout: { heroes: string[] };
}

export function apply(view: Arena["view"], event: Arena["event"] | CommonEvent): Arena["view"] {
  switch (event.type) {
    case "attacked": {
      const attacker = fighterIn(view, event.fighter);
      const { cooldown = attacker.cooldown, buff_turns = attacker.buff_turns, next } = event;
      const struck = withFighter(view, event.target, { lp: event.lp });
      return {
        ...withFighter(struck, event.fighter, { cooldown, buff_turns }),
        next,
        turn: view.turn + (next ? 1 : 0),
      };
    }
    case "skill_cast": {
      const { buffs, counts_as, cooldown } = event;
      const buff_turns = { ...fighterIn(view, event.target).buff_turns };
      if (event.turns) buff_turns[event.buff] = event.turns;
      return withFighter(withFighter(view, event.fighter, { cooldown }), event.target, {
        buffs,
        counts_as,
        buff_turns,
      });
    }
    case "lp_changed":
      return withFighter(view, event.fighter, { lp: event.lp });
    case "buff_ended":
      return withFighter(view, event.fighter, { buffs: event.buffs, counts_as: event.counts_as });
    case "round_ended":
      return { ...view, round: event.round + 1 };
    case "fight_ended":
      return { ...view, next: null };
    default:
      return view;
  }
}
