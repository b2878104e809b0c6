import { type CommonEvent, withFighter } from "../../fight/scene.ts";

/** An exact number as text, such as `"21/20"`. */
export type Fraction = string;

export interface SpellRule {
  kind: keyof Outcomes;
  damage?: number;
  platoons?: number | "all";
  bonus_per_thousand?: number;
  sacrifice?: boolean;
  heal?: number;
  percent?: number;
}

export interface Unit {
  name: string;
  level: number;
  strength: number;
  hit_points: number;
  initiative: number;
  price: number;
  magic_immune: boolean;
  spells: string[];
}

export interface Levy {
  unit: string;
  count: number;
  spell: string | null;
}

interface ReadyArmy {
  name: string;
  magic_level: number;
  platoons: Levy[];
}

export interface Platoon
  extends Pick<Unit, "name" | "level" | "strength" | "initiative" | "magic_immune"> {
  id: string;
  kind: string;
  side: number;
  spell: string | null;
  category: 1 | 2 | null;
  count: number;
  max_count: number;
  hp: number;
  max_hp: number;
  silenced: boolean;
  howl: Fraction;
}

export interface Hit {
  target: string;
  damage: number;
  killed: number;
  hp: number;
  count: number;
}

export interface Attacked {
  type: "attacked";
  fighter: string;
  n: number;
  strength: number;
  inner_fire: Fraction;
  howl: Fraction;
  carnage: Fraction;
  because: "silenced" | "immune" | null;
  hits: [Hit];
}

export interface Weighed {
  x: Fraction;
  weight: Fraction;
  against: Fraction;
  percent: Fraction;
}

/** What a cast reports, by the kind of its spell. */
export interface Outcomes {
  blast: { carnage: Fraction | null; hits: [Hit, ...Hit[]] };
  heal: { heal: number; restored: number; hp: number; count: number };
  inner_fire: Weighed;
  berserker: Weighed;
  roots: Weighed;
  howl: { howl: Fraction } & Weighed;
  silence: { silenced: boolean } & Weighed;
  necromancy: { deaths: number; raised: number };
}

export type SpellCast<Kind extends keyof Outcomes = keyof Outcomes> = {
  type: "spell_cast";
  fighter: string;
  spell: string;
  n: number;
  m: Fraction;
  targets: string[];
} & Outcomes[Kind];

export interface Army {
  view: {
    fighters: Platoon[];
    armies: { name: string | null; magic_level: number }[];
    order: string[];
    next: string | null;
    round: number;
  };
  event:
    | Attacked
    | SpellCast
    | { type: "initiative_set"; order: string[]; initiative: number[] }
    | { type: "turn_began"; fighter: string; round: number }
    | { type: "losses_counted"; side: number; losses: Record<string, number> };
  action: { type: "attack"; target: string };
  catalog: {
    units: Unit[];
    armies: [ReadyArmy, ...ReadyArmy[]];
    spells?: Record<string, SpellRule>;
    budget: number;
    magic_level_price: number;
    max_magic_level: number;
    max_platoons: number;
  };
  /** `army` is the ready army's name, until the player changes it. */
  loadout: { army?: string; magic_level: number; platoons: Levy[] };
}

type Field = Army["view"];

export function apply(view: Field, event: Army["event"] | CommonEvent): Field {
  if ("hits" in event)
    return event.hits.reduce(
      (field, { target, hp, count }) => withFighter(field, target, { hp, count }),
      view,
    );
  switch (event.type) {
    case "spell_cast": {
      const [target] = event.targets;
      if (!target) return view;
      if ("restored" in event)
        return withFighter(view, target, { hp: event.hp, count: event.count });
      if ("howl" in event) return withFighter(view, target, { howl: event.howl });
      return "silenced" in event && event.silenced
        ? withFighter(view, target, { silenced: true })
        : view;
    }
    case "defeated":
      return withFighter(view, event.fighter, { hp: 0, count: 0 });
    case "initiative_set": {
      const { order, initiative } = event;
      return order.reduce(
        (field, id, place) => withFighter(field, id, { initiative: initiative[place] }),
        { ...view, order },
      );
    }
    case "turn_began":
      return { ...view, next: event.fighter, round: event.round };
    case "fight_ended":
      return { ...view, next: null };
    default:
      return view;
  }
}

export function decimal(fraction: Fraction): number {
  const [over, under = 1] = fraction.split("/");
  return Number(over) / Number(under);
}
