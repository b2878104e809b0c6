/** The spells: their looks, and their numbers in words. */

import ORIGINAL from "../../../../../engine/army/content/original.json" with { type: "json" };
import type { IconName } from "../../art/icon.tsx";
import { figure } from "../../widgets/words.ts";
import type { Army, Outcomes, SpellCast, SpellRule } from "./apply.ts";

export type Catalog = Army["catalog"];

interface SpellLook {
  icon: IconName;
  colour: string;
  /** How its signs move over a target. */
  motion: "falling" | "rising" | "bursting";
}

const PLAIN: SpellLook = { icon: "target", colour: "#d9cdf5", motion: "falling" };
const LOOKS = new Map<string, SpellLook>([
  ["smite", { icon: "sun", colour: "#ffe27a", motion: "falling" }],
  ["blizzard", { icon: "snow", colour: "#bff3ff", motion: "falling" }],
  ["kamikaze", { icon: "fire", colour: "#ff8a4d", motion: "bursting" }],
  ["chain_lightning", { icon: "bolt", colour: "#9df0ff", motion: "falling" }],
  ["requiem", { icon: "skull", colour: "#7df5c4", motion: "rising" }],
  ["starfall", { icon: "spark", colour: "#f2c4ff", motion: "falling" }],
  ["heal", { icon: "heart", colour: "#7fe08a", motion: "rising" }],
  ["inner_fire", { icon: "fire", colour: "#ffb238", motion: "rising" }],
  ["berserker", { icon: "boot", colour: "#ff7b6b", motion: "rising" }],
  ["roots", { icon: "leaf", colour: "#d6ee72", motion: "rising" }],
  ["howl", { icon: "wind", colour: "#d5c8ff", motion: "bursting" }],
  ["silence", { icon: "hush", colour: "#ff9cc0", motion: "bursting" }],
  ["necromancy", { icon: "skull", colour: "#7df5c4", motion: "rising" }],
]);

export const lookOf = (spell: string) => LOOKS.get(spell) ?? PLAIN;

/** A catalogue leaves the spells out while they are as shipped. */
const ruleOf = ({ spells }: Catalog, spell: string) =>
  ((spells ?? ORIGINAL.spells) as Record<string, unknown>)[spell] as SpellRule;

/** A cast with its spell's numbers, whose `kind` says which outcome it has. */
export type Cast = {
  [Kind in keyof Outcomes]: SpellCast<Kind> & { kind: Kind; rule: SpellRule };
}[keyof Outcomes];

export function withRule(catalog: Catalog, event: SpellCast): Cast {
  const rule = ruleOf(catalog, event.spell);
  return { ...event, kind: rule.kind, rule } as Cast;
}

export function effectOf(catalog: Catalog, spell: string): string {
  const { kind, damage = 0, platoons = 1, heal = 0, percent, ...blast } = ruleOf(catalog, spell);
  const whom = platoons === 1 ? "the target" : `${platoons} platoons`;
  return {
    blast: [
      `Hits ${whom} for ${figure(damage)} a caster`,
      blast.bonus_per_thousand && "and each caster strengthens the rest",
      blast.sacrifice && "and kills its casters",
    ]
      .filter(Boolean)
      .join(", "),
    heal: `Attacks, then heals the most wounded friends by ${figure(heal)} a caster`,
    inner_fire: `Strengthens the other platoons' attacks, by ${percent}% at equal weight`,
    berserker: `Raises its army's initiative before the battle, by ${percent}% at equal weight`,
    roots: `Lowers the enemy's initiative before the battle, by ${percent}% at equal weight`,
    howl: `Attacks, then weakens the target to the end, by ${percent}% at equal weight`,
    silence: `Attacks, and silences a caster to the end, with a ${percent}% chance at equal weight`,
    necromancy: `Raises the dead after the battle, ${percent} for each 100 casters`,
  }[kind];
}
