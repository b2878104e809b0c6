import "./board.css";
import "./panels.css";
import type { Drawing } from "../drawing.ts";
import { apply, type Royale } from "./apply.ts";
import { Controls } from "./controls.tsx";
import { Poster } from "./ground.tsx";
import { Picker } from "./picker.tsx";
import { Aside } from "./ranking.tsx";
import { Stage } from "./stage.tsx";
import { tell } from "./tell.tsx";
import { STEP_MS } from "./token.tsx";
import { nameOf } from "./words.ts";

const DWELL: Record<string, number> = {
  used: 140,
  hurt: 260,
  healed: 120,
  effect_gained: 240,
  summoned: 300,
  defeated: 400,
};

export default {
  apply,
  tell,
  nameOf,
  dwell(event) {
    if (event.type === "moved") return STEP_MS * event.path.length;
    if (event.type === "power_gained") return event.reason === "kill" ? 400 : 0;
    return DWELL[event.type] ?? 0;
  },
  series: [
    { name: "Life", of: ({ kind, life }) => (kind === "leek" ? life : 0) },
    { name: "Power", of: ({ kind, life, power }) => (kind === "leek" && life > 0 ? power : 0) },
  ],
  firstEntry: ({ default_level, default_build }) => ({
    loadout: { level: default_level, build: default_build },
  }),
  Poster,
  Stage,
  Aside,
  Controls,
  Picker,
} satisfies Drawing<Royale>;
