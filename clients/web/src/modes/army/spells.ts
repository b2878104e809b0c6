import type { IconName } from "../../art/icon.tsx";
import type { Blast, Spell } from "./apply.ts";

interface SpellStyle {
  icon: IconName;
  colour: string;
  /** How its signs move over a target. */
  motion: "falling" | "rising" | "bursting";
  does: string;
}

export const SPELLS: Record<Spell, SpellStyle> = {
  smite: {
    icon: "sun",
    colour: "#ffe27a",
    motion: "falling",
    does: "Strikes the target with light",
  },
  blizzard: {
    icon: "snow",
    colour: "#bff3ff",
    motion: "falling",
    does: "Hits the target and two more platoons",
  },
  kamikaze: {
    icon: "fire",
    colour: "#ff8a4d",
    motion: "bursting",
    does: "One great blast, which kills its casters too",
  },
  chain_lightning: {
    icon: "bolt",
    colour: "#9df0ff",
    motion: "falling",
    does: "Hits the target, and each caster strengthens the rest",
  },
  requiem: { icon: "skull", colour: "#7df5c4", motion: "rising", does: "Hits every enemy platoon" },
  starfall: {
    icon: "spark",
    colour: "#f2c4ff",
    motion: "falling",
    does: "Hits the target and four more platoons",
  },
  heal: {
    icon: "heart",
    colour: "#7fe08a",
    motion: "rising",
    does: "Attacks, then heals the most wounded friends",
  },
  inner_fire: {
    icon: "fire",
    colour: "#ffb238",
    motion: "rising",
    does: "Strengthens the attacks of the other platoons",
  },
  berserker: {
    icon: "boot",
    colour: "#ff7b6b",
    motion: "rising",
    does: "Raises its army's initiative before the battle",
  },
  roots: {
    icon: "leaf",
    colour: "#d6ee72",
    motion: "rising",
    does: "Lowers the enemy's initiative before the battle",
  },
  howl: {
    icon: "wind",
    colour: "#d5c8ff",
    motion: "bursting",
    does: "Attacks, then weakens the target to the end",
  },
  silence: {
    icon: "mute",
    colour: "#ff9cc0",
    motion: "bursting",
    does: "Attacks, and may silence a caster to the end",
  },
  necromancy: {
    icon: "skull",
    colour: "#7df5c4",
    motion: "rising",
    does: "Raises the dead after the battle",
  },
};

/** What one caster deals, before the magic level. */
export const BLAST_DAMAGE: Record<Blast, number> = {
  smite: 30,
  blizzard: 400,
  kamikaze: 25,
  chain_lightning: 200,
  requiem: 200,
  starfall: 220,
};
