import "./duel.css";
import { distinctName } from "../../fight/scene.ts";
import type { Drawing } from "../drawing.ts";
import { apply, type Duel, modified } from "./apply.ts";
import { Poster } from "./art.tsx";
import { Controls, Moves } from "./controls.tsx";
import { Picker } from "./picker.tsx";
import { Stage } from "./stage.tsx";
import { tell } from "./tell.tsx";

const DWELL: Record<string, number> = {
  revealed: 500,
  attacked: 800,
  healed: 700,
  modified: 700,
  defeated: 600,
};

export default {
  apply,
  tell,
  dwell: (event) => DWELL[event.type] ?? 0,
  nameOf: distinctName,
  series: [
    { name: "Life", of: (sheet) => sheet.life },
    { name: "Power", of: (sheet) => modified(sheet, "power") },
  ],
  firstEntry: ({ classes, rated_level }) => ({
    loadout: { class: classes[0]?.name ?? "", level: rated_level },
  }),
  chosenIn: ({ chosen }) => ({ type: "move", move: String(chosen) }),
  whenRated: ({ rated_level }) => ({ level: rated_level }),
  Poster,
  Stage,
  Aside: Moves,
  Controls,
  Picker,
} satisfies Drawing<Duel>;
