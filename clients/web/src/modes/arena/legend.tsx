import { Icon } from "../../art/icon.tsx";
import { spaced, titled } from "../../widgets/words.ts";
import type { StageProps } from "../drawing.ts";
import type { Arena } from "./apply.ts";
import { BuffSign, ElementBadge } from "./art.tsx";
import { buffsIn, effectOf, elementsIn } from "./rules.ts";

/** What the stage's signs mean, since a finger cannot hover. */
export function Legend({ catalog }: StageProps<Arena>) {
  return (
    <details class="panel signs">
      <summary>
        <h2>Elements and buffs</h2> <Icon name="down" />
      </summary>
      <ul>
        {Object.entries(elementsIn(catalog)).map(([strong, weak]) => (
          <li key={strong}>
            <ElementBadge element={strong} />{" "}
            <span>
              <b>{titled(strong)}</b> beats {weak.map(spaced).join(" and ") || "nothing"}
            </span>
          </li>
        ))}
        {Object.keys(buffsIn(catalog)).map((buff) => (
          <li key={buff}>
            <span class="chip">
              <BuffSign buff={buff} />
            </span>{" "}
            <span>
              <b>{titled(buff)}</b> {effectOf(catalog, buff)}
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}
