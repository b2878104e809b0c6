/** The arithmetic of a blow or a spell, row by row, with the result last. */

import { figure, times } from "../../widgets/words.ts";
import { type Attacked, decimal, type Weighed } from "./apply.ts";
import type { Cast } from "./spells.ts";

type Row = [label: string, value: string];

/** A factor of 1 is left out. */
const factor = (label: string, by: number): Row[] => (by === 1 ? [] : [[label, times(by)]]);

export function factorsOf(event: Attacked | Cast): Row[] {
  if (event.type === "attacked") {
    return [
      ["Attackers", figure(event.n)],
      ["Strength", times(event.strength)],
      ...factor("Inner fire", 1 + decimal(event.inner_fire) / 100),
      ...factor("Weakened by a howl", 1 - decimal(event.howl) / 100),
      ...factor("Carnage, for outnumbering", decimal(event.carnage)),
      ["Damage, rounded down", figure(event.hits[0].damage)],
    ];
  }
  const casters: Row = ["Casters", figure(event.n)];
  const magic = factor("Magic level", decimal(event.m));
  const { damage = 0, bonus_per_thousand = 0, heal = 0, percent = 0 } = event.rule;
  if (event.kind === "blast") {
    const bonus = bonus_per_thousand / 1000;
    return [
      casters,
      ["The spell's damage", times(damage)],
      ...(bonus
        ? factor(`Magic level, and ${bonus} a caster`, decimal(event.m) + event.n * bonus)
        : magic),
      ...factor("Carnage, for outnumbering", decimal(event.carnage ?? "1")),
      [
        `Damage${event.hits.length > 1 ? " to each" : ""}, rounded down`,
        figure(event.hits[0].damage),
      ],
    ];
  }
  switch (event.kind) {
    case "heal":
      return [
        casters,
        ["The spell's healing", times(heal)],
        ...magic,
        ["Restored, up to the wounds", figure(event.restored)],
      ];
    case "necromancy":
      return [
        casters,
        ...factor("The spell", percent / 100),
        ...magic,
        [`Raised, up to ${figure(event.deaths)} dead; none if silenced`, figure(event.raised)],
      ];
    case "silence":
      return weighing(event, percent, [], "Chance, up to 100%; none but on a hurt caster");
    case "howl":
    case "roots":
      return weighing(event, percent, magic, "Loss, up to 100%");
    default:
      return weighing(event, percent, magic, "Gain");
  }
}

function weighing(
  { x, weight, against, percent }: Weighed,
  base: number,
  magic: Row[],
  result: string,
): Row[] {
  const weights = `Weight of ${figure(decimal(weight))} against ${figure(decimal(against))}`;
  return [
    ["The spell", `${base}%`],
    [weights, times(decimal(x))],
    ...magic,
    [result, `${figure(decimal(percent))}%`],
  ];
}
