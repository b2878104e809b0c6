import "./arena.css";
import { distinctName } from "../../fight/scene.ts";
import type { Drawing } from "../drawing.ts";
import { type Arena, apply } from "./apply.ts";
import { Poster } from "./art.tsx";
import { Controls } from "./controls.tsx";
import { Signs } from "./legend.tsx";
import { Picker, TEAM_SIZE } from "./picker.tsx";
import { buffsIn } from "./rules.ts";
import { Stage } from "./stage.tsx";
import { tell } from "./tell.tsx";

const DWELL: Record<string, number> = {
  attacked: 750,
  lp_changed: 450,
  skill_cast: 450,
  defeated: 450,
};

export default {
  apply,
  tell,
  dwell: (event) => DWELL[event.type] ?? 0,
  nameOf: distinctName,
  series: [
    { name: "Life", of: (hero) => hero.lp },
    {
      name: "Power",
      of: (hero, view) =>
        hero.buffs.reduce(
          (power, buff) => (power * (buffsIn(view)[buff]?.dealt_percent ?? 100)) / 100,
          hero.lp > 0 ? hero.pow : 0,
        ),
    },
  ],
  firstEntry: ({ heroes }) => ({
    loadout: { heroes: heroes.slice(0, TEAM_SIZE).map((hero) => hero.name) },
  }),
  objection: ({ loadout }) =>
    loadout.heroes.length < TEAM_SIZE
      ? `Pick ${TEAM_SIZE - loadout.heroes.length} more.`
      : undefined,
  Poster,
  Stage,
  Aside: Signs,
  Controls,
  Picker,
} satisfies Drawing<Arena>;
