/**
 * The drawing of a mode that has none of its own. It knows no rules, so it shows sheets, events and
 * actions as they come, and the page keeps its view fresh with the server's snapshots.
 */

import "./plain.css";
import { Figure, type Look } from "../art/figure.tsx";
import { Icon } from "../art/icon.tsx";
import { PALETTES } from "../art/parts.tsx";
import { distinctName, type Scene, type Sheet, type Side } from "../fight/scene.ts";
import { teamOf, teamsOf } from "../fight/teams.ts";
import { Name, tintOf } from "../widgets/name.tsx";
import { pairs, shown, Table } from "../widgets/table.tsx";
import { classes, titled } from "../widgets/words.ts";
import type { ControlsProps, Drawing, StageProps } from "./drawing.ts";
import { Picker } from "./plain-picker.tsx";

type Fields = Record<string, unknown>;

interface Plain {
  view: { fighters: (Sheet & Fields)[] } & Fields;
  event: { type: string } & Fields;
  action: Fields;
  catalog: unknown;
  loadout: unknown;
}

const COMMON = new Set([
  "fight_started",
  "fight_ended",
  "round_ended",
  "timed_out",
  "autopilot",
  "forfeited",
]);
const MOST_BUTTONS = 24;

const LOOKS: Look[] = [
  { palette: PALETTES.tide, body: "tunic", headgear: "band", weapon: "sword" },
  { palette: PALETTES.dusk, body: "robe", headgear: "hat", weapon: "staff" },
  { palette: PALETTES.ember, body: "tunic", headgear: "hat", weapon: "sword" },
  { palette: PALETTES.moss, body: "robe", headgear: "band", weapon: "staff" },
];
const lookOf = (side: number) => LOOKS[side % LOOKS.length] as Look;

/** A nameless fighter that is alone on its side goes by that side's name. */
function nameOf(scene: Scene<Plain["view"]>, id: string): string {
  const {
    state: { fighters },
    sides,
  } = scene;
  const sheet = fighters.find((one) => one.id === id);
  if (typeof sheet?.name === "string") return distinctName(scene, id);
  const alone = fighters.filter(({ side }) => side === sheet?.side).length === 1;
  const owner = sides.find(({ side }) => alone && side === sheet?.side);
  return shown(sheet?.name ?? owner?.name ?? id);
}

function inWords({ type, ...fields }: Fields, scene: Scene<Plain["view"]>) {
  const named = (value: string) =>
    scene.state.fighters.some(({ id }) => id === value) ? nameOf(scene, value) : value;
  return {
    title: typeof type === "string" ? titled(type) : "",
    detail: pairs(fields)
      .map(([key, value]) => `${key} ${named(value)}`)
      .join(", "),
  };
}

function Stage({ scene, mine }: StageProps<Plain>) {
  const { fighters, ...rest } = scene.state;
  const teams = teamsOf(scene.sides).length;
  const team = (side: number) => teamOf(scene.sides[side] as Side);
  return (
    <section class="plain" tabIndex={0} aria-label="Sheets">
      <Table fields={rest} />
      {fighters.map(({ id, side, kind, name: _name, ...sheet }) => (
        <div key={id} class="plate">
          {side !== null && <Figure look={lookOf(team(side))} />}
          <div class="title">
            <Name tint={tintOf(scene, side)}>{nameOf(scene, id)}</Name>
            {side === mine && <span class="tag">You</span>}
            {side !== null && teams > 1 && teams < scene.sides.length && (
              <small>Team {team(side) + 1}</small>
            )}
          </div>
          <Table fields={{ kind, ...sheet }} />
        </div>
      ))}
    </section>
  );
}

function Controls({ scene, turn }: ControlsProps<Plain>) {
  const choices = turn.legal.map((action) => ({ action, ...inWords(action, scene) }));
  const more = choices.slice(MOST_BUTTONS);
  return (
    <>
      {turn.secrets && <Table fields={turn.secrets} />}
      <div class="choices">
        {choices.slice(0, MOST_BUTTONS).map(({ action, title, detail }) => (
          <button
            key={JSON.stringify(action)}
            type="button"
            class={classes(
              "choice",
              JSON.stringify(action) === JSON.stringify(turn.chosen) && "chosen",
            )}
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
          {more.map(({ action, title, detail }, index) => (
            <option key={JSON.stringify(action)} value={index}>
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

function Poster() {
  return (
    <div class="figures facing">
      <Figure look={lookOf(0)} />
      <Figure look={lookOf(1)} />
    </div>
  );
}

export const plain = {
  apply: (view) => view,
  dwell: (event) => (COMMON.has(event.type) ? 0 : 500),
  tell({ event, after }) {
    const { title, detail } = inWords({ ...event }, after);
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
  Poster,
  Stage,
  Controls,
  Picker,
} satisfies Drawing<Plain>;
