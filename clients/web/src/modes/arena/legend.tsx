import { Icon } from "../../art/icon.tsx";
import { titled } from "../../widgets/words.ts";
import { BUFFS, ElementBadge } from "./art.tsx";

const BEATS = [
  ["water", "fire"],
  ["fire", "earth"],
  ["earth", "water"],
] as const;

/** What the stage's signs mean, since a finger cannot hover. */
export function Legend() {
  return (
    <details class="panel signs">
      <summary>
        <h2>Elements and buffs</h2> <Icon name="down" />
      </summary>
      <ul>
        {BEATS.map(([strong, weak]) => (
          <li key={strong}>
            <ElementBadge element={strong} />{" "}
            <span>
              <b>{titled(strong)}</b> beats {weak}
            </span>
          </li>
        ))}
        {Object.entries(BUFFS).map(([buff, { icon, effect }]) => (
          <li key={buff}>
            <span class="chip">
              <Icon name={icon} />
            </span>{" "}
            <span>
              <b>{titled(buff)}</b> {effect}
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}
