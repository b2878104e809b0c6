import "./field.css";
import "./panels.css";

import { distinctName } from "../../fight/scene.ts";
import type { Drawing } from "../drawing.ts";
import { type Army, apply, decimal } from "./apply.ts";
import { Poster } from "./art.tsx";
import { objection, readyArmy } from "./budget.ts";
import { Controls } from "./controls.tsx";
import { Order } from "./order.tsx";
import { Picker } from "./picker.tsx";
import { Stage } from "./stage.tsx";
import { tell } from "./tell.tsx";

export default {
  apply,
  tell,
  objection,
  dwell(event) {
    if ("hits" in event) return event.type === "attacked" ? 700 : 950;
    if (event.type === "spell_cast") return event.spell === "inner_fire" ? 250 : 550;
    return event.type === "defeated" ? 300 : 0;
  },
  nameOf: distinctName,
  series: [
    { name: "Life", of: ({ hp }) => hp },
    {
      name: "Power",
      of: ({ count, strength, howl }) => count * strength * (1 - decimal(howl) / 100),
    },
  ],
  firstEntry: (catalog) => ({ loadout: readyArmy(catalog, catalog.armies[0]) }),
  Poster,
  Stage,
  Aside: Order,
  Controls,
  Picker,
} satisfies Drawing<Army>;
