import { type CommonEvent, fighterIn, withFighter } from "../../fight/scene.ts";

export type Cell = [x: number, y: number];
type Bounds = [least: number, most: number];
type Protection = "relative_shield" | "absolute_shield" | "damage_return";
type Harm = "damage" | "life_damage" | "poison" | "nova";

export interface ItemEffect {
  type: Harm | Protection | "heal" | "buff" | "shackle" | "antidote" | "liberation" | "summon";
  value?: Bounds;
  turns?: number;
  on?: "caster";
  stat?: string;
  bulb?: string;
}

/** Keys at their default are left out. */
export interface Item {
  kind: "weapon" | "chip";
  level: number;
  cost: number;
  range: Bounds;
  effects: [ItemEffect, ...ItemEffect[]];
  area?: "disc" | "laser";
  radius?: number;
  needs_sight?: false;
  cooldown?: number;
  uses?: number;
}

export interface Effect {
  id: number;
  item: string | 0;
  by: string | null;
  type: "power" | "poison" | "buff" | "shackle" | Protection;
  stat: string | null;
  value: number;
  until: number | null;
}

export type ChestKind = "wood_chest" | "iron_chest" | "diamond_chest";

export interface Entity {
  id: string;
  kind: "leek" | "bulb" | ChestKind;
  side: number | null;
  owner: string | null;
  name: string;
  level: number;
  cell: Cell;
  life: number;
  max_life: number;
  power: number;
  tp: number;
  mp: number;
  tp_used: number;
  mp_used: number;
  weapon: string | null;
  weapons: string[];
  chips: string[];
  uses: Record<string, number>;
  ready: Record<string, number>;
  effects: Effect[];
}

export interface Board {
  fighters: Entity[];
  radius: number;
  obstacles: Cell[];
  items: Record<string, Item>;
  order: string[];
  next: string | null;
  round: number;
  max_rounds: number;
}

export interface Build {
  summary: string;
  shares: Record<string, number>;
  weapons: string[];
  chips: string[];
}

/** How an amount came straight from an item. The factors are percentages. */
export interface Breakdown {
  value?: number;
  factors?: Record<string, number>;
  blocked?: number;
}

interface LifeChange extends Breakdown {
  by: string;
  amount: number;
  life: number;
  max_life: number;
}

type EffectEvent =
  | ({ type: "effect_gained"; effect: Effect } & Breakdown)
  | { type: "effect_cut"; effect_id: number; value: number }
  | { type: "effect_ended"; effect_id: number }
  | { type: "power_gained"; amount: number; power: number; reason: "round" | "kill" };

export interface Royale {
  view: Board;
  event: { fighter: string } & (
    | EffectEvent
    | { type: "turn_started" }
    | { type: "moved"; path: Cell[]; cell: Cell }
    | { type: "equipped"; weapon: string }
    | { type: "used"; item: string; at: Cell; critical: boolean; cells?: Cell[] }
    | ({ type: "hurt"; cause: Harm | "damage_return" } & LifeChange)
    | ({ type: "healed"; cause: "heal" | "life_steal" } & LifeChange)
    | { type: "summoned"; by: string; sheet: Entity }
  );
  action:
    | { type: "end_turn" }
    | { type: "move"; cell: Cell }
    | { type: "equip"; weapon: string }
    | { type: "use"; item: string; target?: string; cell?: Cell };
  catalog: {
    default_level: number;
    default_build: string;
    max_weapons: number;
    max_chips: number;
    items: Record<string, Item>;
    builds: Record<string, Build>;
  };
  loadout: { level: number; build: string };
}

export function apply(view: Board, event: Royale["event"] | CommonEvent): Board {
  switch (event.type) {
    case "moved":
    case "equipped":
    case "used":
    case "hurt":
    case "healed":
      return withFighter(view, event.fighter, stated(fighterIn(view, event.fighter), event));
    case "power_gained":
    case "effect_gained":
    case "effect_cut":
    case "effect_ended": {
      const sheet = fighterIn(view, event.fighter);
      return withFighter(view, sheet.id, {
        ...stated(sheet, event),
        effects: effectsAfter(sheet.effects, event),
      });
    }
    case "turn_started":
      return {
        ...withFighter(view, event.fighter, { tp_used: 0, mp_used: 0, uses: {} }),
        next: event.fighter,
      };
    case "summoned":
      return { ...view, fighters: [...view.fighters, event.sheet] };
    case "defeated":
      return withFighter(view, event.fighter, { life: 0 });
    case "round_ended":
      return { ...view, round: Math.min(event.round + 1, view.max_rounds) };
    case "fight_ended":
      return { ...view, next: null };
    default:
      return view;
  }
}

/** A field of an event that a sheet also has is that sheet's new value. */
function stated(sheet: Entity, event: object): Partial<Entity> {
  return Object.fromEntries(Object.entries(event).filter(([key]) => key in sheet));
}

function effectsAfter(effects: Effect[], event: EffectEvent): Effect[] {
  switch (event.type) {
    case "power_gained":
      return effects.map((effect) =>
        effect.type === "power" ? { ...effect, value: event.power } : effect,
      );
    case "effect_gained":
      return [...effects, event.effect];
    case "effect_cut":
      return effects.map((effect) =>
        effect.id === event.effect_id ? { ...effect, value: event.value } : effect,
      );
    case "effect_ended":
      return effects.filter((effect) => effect.id !== event.effect_id);
  }
}

export const itemIn = (board: Pick<Board, "items">, name: string) => board.items[name] as Item;
export const tpLeft = ({ tp, tp_used }: Entity) => Math.max(0, tp - tp_used);
export const mpLeft = ({ mp, mp_used }: Entity) => Math.max(0, mp - mp_used);
