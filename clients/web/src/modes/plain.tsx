/**
 * The drawing of a mode that has no folder. It knows no rules, so it shows sheets, events and
 * actions as they come, and the page keeps its view fresh with the server's snapshots.
 */

import "./plain.css";
import { Figure } from "../art/figure.tsx";
import { Icon } from "../art/icon.tsx";
import { PALETTES } from "../art/parts.tsx";
import type { Scene, Sheet } from "../fight/scene.ts";
import { SideName } from "../widgets/name.tsx";
import { spaced, titled } from "../widgets/words.ts";
import type { ControlsProps, Drawing, PickerProps, StageProps } from "./drawing.ts";

type Fields = Record<string, unknown>;

interface Plain {
  view: { fighters: (Sheet & Fields)[] } & Fields;
  event: { type: string } & Fields;
  action: Fields;
  catalog: unknown;
  loadout: unknown;
}

const COMMON = new Set(["fight_started", "fight_ended", "round_ended", "autopilot", "forfeited"]);
const MOST_BUTTONS = 24;

/** What a loadout's text is when it is not JSON. */
class Unreadable {}

const shown = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
const pairs = (fields: object) =>
  Object.entries(fields).map(([key, value]): [string, string] => [spaced(key), shown(value)]);
const inWords = ({ type, ...rest }: Fields) => ({
  title: typeof type === "string" ? titled(type) : "",
  detail: pairs(rest)
    .map((pair) => pair.join(" "))
    .join(", "),
});

function nameOf({ state }: Scene<Plain["view"]>, id: string): string {
  return shown(state.fighters.find((sheet) => sheet.id === id)?.name ?? id);
}

function Table({ fields }: { fields: object }) {
  return (
    <dl>
      {pairs(fields).map(([key, value]) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Stage({ scene }: StageProps<Plain>) {
  const { fighters, ...rest } = scene.state;
  return (
    <section class="plain" tabIndex={0} aria-label="Sheets">
      <Table fields={rest} />
      {fighters.map(({ id, side, kind: _kind, name: _name, ...sheet }) => (
        <div key={id} class="plate">
          <div class="title">
            {side !== null && <SideName scene={scene} side={side} />}{" "}
            <small>{nameOf(scene, id)}</small>
          </div>
          <Table fields={sheet} />
        </div>
      ))}
    </section>
  );
}

function Controls({ turn }: ControlsProps<Plain>) {
  const choices = turn.legal.map((action) => ({ action, ...inWords(action) }));
  const more = choices.slice(MOST_BUTTONS);
  return (
    <>
      {turn.secrets && <Table fields={turn.secrets} />}
      <div class="choices">
        {choices.slice(0, MOST_BUTTONS).map(({ action, title, detail }) => (
          <button
            key={title + detail}
            type="button"
            class="choice"
            onClick={() => turn.act(action)}
          >
            <b>{title}</b> <small>{detail}</small>
          </button>
        ))}
      </div>
      {more.length > 0 && (
        <select
          aria-label="More actions"
          value={turn.held ?? ""}
          onChange={({ currentTarget }) => turn.hold(currentTarget.value || null)}
        >
          <option value="">{more.length} more actions</option>
          {more.map(({ title, detail }, index) => (
            <option key={title + detail} value={index}>
              {title} {detail}
            </option>
          ))}
        </select>
      )}
      {turn.held !== null && (
        <button
          type="button"
          class="button primary"
          onClick={() => turn.act(more[Number(turn.held)]?.action ?? {})}
        >
          <Icon name="check" /> Play it
        </button>
      )}
    </>
  );
}

function Picker({ onChange }: PickerProps<Plain>) {
  const read = (text: string) => {
    try {
      return text.trim() ? JSON.parse(text) : undefined;
    } catch {
      return new Unreadable();
    }
  };
  return (
    <label class="field">
      Loadout, as JSON. Leave it empty for the default.
      <textarea
        rows={3}
        maxLength={8000}
        spellcheck={false}
        onInput={({ currentTarget }) => onChange({ loadout: read(currentTarget.value) })}
      />
    </label>
  );
}

function Poster() {
  return (
    <div class="cast facing">
      <Figure look={{ palette: PALETTES.tide, body: "tunic", headgear: "band", weapon: "sword" }} />
      <Figure look={{ palette: PALETTES.dusk, body: "robe", headgear: "hat", weapon: "staff" }} />
    </div>
  );
}

export const plain = {
  apply: (view) => view,
  dwell: (event) => (COMMON.has(event.type) ? 0 : 500),
  tell({ event }) {
    const { title, detail } = inWords({ ...event });
    return {
      icon: "spark",
      words: (
        <>
          <b>{title}</b>
          {detail && `: ${detail}`}
        </>
      ),
    };
  },
  nameOf,
  series: [],
  firstEntry: () => ({ loadout: undefined }),
  objection: ({ loadout }) =>
    loadout instanceof Unreadable ? "The loadout is not JSON." : undefined,
  Poster,
  Stage,
  Controls,
  Picker,
} satisfies Drawing<Plain>;
