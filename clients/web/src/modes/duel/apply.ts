import { type CommonEvent, fighterIn, withFighter } from "../../fight/scene.ts";

export const STATS = ["power", "speed", "technique"] as const;
export type Stat = (typeof STATS)[number];
export type Ratio = [numerator: number, denominator: number];

export type Move = { name: string } & (
  | { type: Stat; strength: number }
  | { type: "heal"; strength: number; uses: number }
  | { type: "raise" | "lower"; stat: Stat }
);

export interface Duelist extends Record<Stat, number> {
  id: string;
  kind: string;
  side: number;
  name: string;
  level: number;
  vitality: number;
  life: number;
  modifiers: Record<Stat, Ratio>;
  moves: Move[];
}

export interface Profile extends Record<Stat | "vitality", { base: number; growth: number }> {
  name: string;
  about: string;
  moves: Move[];
}

interface Played {
  fighter: string;
  move: string;
}

export interface Duel {
  view: { fighters: Duelist[]; round: number; max_rounds: number };
  event:
    | { type: "revealed"; moves: Record<string, string>; order: [string, string]; tied: boolean }
    | (Played & {
        type: "attacked";
        stat: Stat;
        resisted_by: Stat;
        damage: number;
        factors: Record<string, Ratio>;
        target: string;
        life: number;
      })
    | (Played & {
        type: "healed";
        heal: number;
        factors: Record<string, Ratio>;
        life: number;
        uses: number;
      })
    | (Played & {
        type: "modified";
        stat: Stat;
        factor: Ratio;
        target: string;
        modifier: Ratio;
        clamped?: boolean;
      });
  action: { type: "move"; move: string };
  catalog: { classes: Profile[]; monsters: Profile[]; rated_level: number };
  loadout: { class: string; level: number; monster?: string };
}

export const quotient = ([over, under]: Ratio) => over / under;
export const modified = (sheet: Duelist, stat: Stat) =>
  sheet[stat] * quotient(sheet.modifiers[stat]);

export function apply(view: Duel["view"], event: Duel["event"] | CommonEvent): Duel["view"] {
  switch (event.type) {
    case "attacked":
      return withFighter(view, event.target, { life: event.life });
    case "healed": {
      const moves = fighterIn(view, event.fighter).moves.map((move) =>
        move.name === event.move ? { ...move, uses: event.uses } : move,
      );
      return withFighter(view, event.fighter, { life: event.life, moves });
    }
    case "modified": {
      const modifiers = {
        ...fighterIn(view, event.target).modifiers,
        [event.stat]: event.modifier,
      };
      return withFighter(view, event.target, { modifiers });
    }
    case "round_ended":
      return { ...view, round: Math.min(event.round + 1, view.max_rounds) };
    default:
      return view;
  }
}
