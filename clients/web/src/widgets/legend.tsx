import type { ComponentChildren } from "preact";
import { Icon } from "../art/icon.tsx";

export type Meaning = [sign: ComponentChildren, name: string, words: string];

/** What some signs mean, in a panel that unfolds, since a finger cannot hover. */
export function Legend(props: { title: string; meanings: Meaning[]; open?: boolean }) {
  return (
    <details class="panel signs" open={props.open}>
      <summary>
        <h2>{props.title}</h2> <Icon name="down" />
      </summary>
      <ul>
        {props.meanings.map(([sign, name, words], row) => (
          <li key={row}>
            {sign}{" "}
            <span>
              <b>{name}</b> {words}
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}
