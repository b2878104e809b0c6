/** The elements and buffs: their looks, and their numbers in words. */

import ORIGINAL from "../../../../../engine/arena/content/original.json" with { type: "json" };
import type { Look } from "../../art/figure.tsx";
import type { IconName } from "../../art/icon.tsx";
import { PALETTES } from "../../art/parts.tsx";
import { figure } from "../../widgets/words.ts";
import type { Arena, BuffRule } from "./apply.ts";

type Catalog = Arena["catalog"];

/** A catalogue leaves these out while they are as shipped. */
export const elementsIn = ({ elements }: Catalog) => elements ?? ORIGINAL.elements;
export const buffsIn = ({ buffs }: Pick<Catalog, "buffs">): Record<string, BuffRule> => ({
  ...ORIGINAL.buffs,
  ...buffs,
});

interface ElementLook {
  icon?: IconName;
  colour: string;
  palette: Look["palette"];
  headgear: Look["headgear"][];
}

const ELEMENTS = new Map<string, ElementLook>([
  [
    "fire",
    {
      icon: "fire",
      colour: "#ff7a55",
      palette: PALETTES.ember,
      headgear: ["flame", "flame", "band", "crown"],
    },
  ],
  [
    "water",
    {
      icon: "water",
      colour: "#62bcff",
      palette: PALETTES.tide,
      headgear: ["wave", "wave", "hat", "hood"],
    },
  ],
  [
    "earth",
    {
      icon: "earth",
      colour: "#8bd96c",
      palette: PALETTES.moss,
      headgear: ["antlers", "antlers", "hood", "band"],
    },
  ],
]);

export const elementLook = (element: string): ElementLook =>
  ELEMENTS.get(element) ?? {
    colour: "#d9cdf5",
    palette: PALETTES.dusk,
    headgear: ["hood", "band", "hat"],
  };

interface BuffLook {
  icon?: IconName;
  arms: Look["weapon"][];
}

const BUFFS = new Map<string, BuffLook>([
  ["attack", { icon: "sword", arms: ["sword", "axe"] }],
  ["defense", { icon: "shield", arms: ["trident", "spear"] }],
  ["holy", { icon: "sun", arms: ["staff"] }],
  ["turncoat", { icon: "swap", arms: ["dagger", "scythe"] }],
]);

export const buffLook = (buff: string): BuffLook =>
  BUFFS.get(buff) ?? { arms: ["staff", "sword", "spear"] };

const change = (percent: number) =>
  `${figure(Math.abs(percent - 100))}% ${percent > 100 ? "more" : "less"}`;

/** What a buff's bearer does. */
export function effectOf(catalog: Catalog, buff: string): string {
  const rule = buffsIn(catalog)[buff] ?? {};
  const { dealt_percent = 100, taken_percent = 100, lp_per_turn: gain } = rule;
  const parts = [
    dealt_percent !== 100 && `deals ${change(dealt_percent)}`,
    taken_percent !== 100 && `takes ${change(taken_percent)}`,
    rule.returns_percent && `returns ${rule.returns_percent}% of damage`,
    rule.steals_percent && `steals ${rule.steals_percent}% of damage`,
    gain && `${gain > 0 ? "gains" : "loses"} ${figure(Math.abs(gain))} life a turn`,
    rule.ignores_defense && "ignores defense",
    rule.neutral && "ignores elements",
    rule.turncoat && "counts as the element it fears",
  ];
  return parts.filter(Boolean).join(", ") || "is unchanged";
}
