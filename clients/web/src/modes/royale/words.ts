/** Entities, items and effects as people read them. */

import type { IconName } from "../../art/icon.tsx";
import { fighterIn, type Scene } from "../../fight/scene.ts";
import { counted, figure, spaced, titled } from "../../widgets/words.ts";
import type { Board, Effect, Item, ItemEffect } from "./apply.ts";

export const EFFECTS: Record<
  ItemEffect["type"] | Effect["type"],
  { icon: IconName; colour: string }
> = {
  damage: { icon: "fire", colour: "#ffb238" },
  life_damage: { icon: "skull", colour: "#ff7b6b" },
  poison: { icon: "flask", colour: "#dc9cff" },
  nova: { icon: "sun", colour: "#9df0ff" },
  heal: { icon: "heart", colour: "#7fe08a" },
  relative_shield: { icon: "shield", colour: "#8fcbff" },
  absolute_shield: { icon: "shield", colour: "#dfe6f5" },
  damage_return: { icon: "swap", colour: "#d6ee72" },
  buff: { icon: "spark", colour: "#7fe08a" },
  shackle: { icon: "link", colour: "#ff9cc0" },
  antidote: { icon: "plus", colour: "#7df5c4" },
  liberation: { icon: "wind", colour: "#fff6e3" },
  summon: { icon: "leaf", colour: "#d6ee72" },
  power: { icon: "bolt", colour: "#ffc94d" },
};

export function signOf({ kind, effects: [first] }: Item): { icon: IconName; colour: string } {
  return kind === "weapon" ? { ...EFFECTS[first.type], icon: "target" } : EFFECTS[first.type];
}

export function nameOf(scene: Scene<Board>, id: string): string {
  const { side, owner, name } = fighterIn(scene.state, id);
  if (side === null) return titled(name);
  const player = scene.sides[side]?.name ?? id;
  if (!owner) return player;
  const twins = scene.state.fighters.filter((one) => one.owner === owner && one.name === name);
  const number = twins.findIndex((one) => one.id === id) + 1;
  return `${player}'s ${spaced(name)}${number > 1 ? ` ${number}` : ""}`;
}

export const statName = (stat: string) =>
  /^[tm]p$/.test(stat) ? stat.toUpperCase() : spaced(stat);

const spread = ([least, most]: [number, number]) =>
  least === most ? figure(least) : `${figure(least)}–${figure(most)}`;

function phrase(
  { type, stat, bulb }: Pick<ItemEffect, "bulb"> & (ItemEffect | Effect),
  amount: string,
): string {
  return {
    damage: `${amount} damage`,
    life_damage: `${amount}% of its own life as damage`,
    poison: `${amount} poison a turn`,
    nova: `${amount} off maximum life`,
    heal: `heals ${amount}`,
    relative_shield: `a shield of ${amount}%`,
    absolute_shield: `a shield of ${amount}`,
    damage_return: `${amount}% damage return`,
    buff: `+${amount} ${statName(stat ?? "")}`,
    shackle: `−${amount} ${statName(stat ?? "")}`,
    antidote: "ends every poison",
    liberation: `cuts effects by ${amount}%`,
    summon: `plants a ${spaced(bulb ?? "")}`,
    power: `${amount} power`,
  }[type];
}

export const effectInWords = (effect: Effect) => phrase(effect, figure(effect.value));

export function itemInWords({ effects, range, area, radius, cooldown }: Item): string {
  const does = effects.map((effect) => {
    const lasting = effect.turns ? ` for ${counted(effect.turns, "turn")}` : "";
    return `${phrase(effect, spread(effect.value ?? [0, 0]))}${lasting}${effect.on ? " to itself" : ""}`;
  });
  const shape = area === "laser" ? ", in a line" : area ? `, radius ${radius}` : "";
  return `${titled(does.join(", then "))}. Range ${spread(range)}${shape}.${cooldown ? ` Cooldown ${cooldown}.` : ""}`;
}
