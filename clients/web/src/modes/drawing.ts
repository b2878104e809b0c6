/**
 * What a folder under `modes/` gives the page: its `index.ts` exports one `Drawing` as the default.
 * A mode's package may ship one too, so the names in docs/drawing.md must last.
 */

import type { ComponentChildren, FunctionComponent } from "preact";
import type { IconName } from "../art/icon.tsx";
import type { CommonEvent, Scene, View } from "../fight/scene.ts";

/** The shapes of a mode's data, as its page of the manual gives them. */
export interface Shapes {
  view: View;
  event: { type: string };
  action: object;
  catalog: unknown;
  loadout: unknown;
}

export interface Cue<M extends Shapes> {
  event: M["event"] | CommonEvent;
  before: Scene<M["view"]>;
  after: Scene<M["view"]>;
}

/** An open prompt. */
export interface Turn<M extends Shapes> {
  fighter: string;
  legal: M["action"][];
  secrets?: Record<string, unknown>;
  act(action: M["action"]): void;
  /** The player's answer, until something comes of it. */
  chosen?: M["action"];
  /** What the player has picked up and not yet aimed, shared by the stage and the controls. */
  held: string | null;
  hold(what: string | null): void;
}

export interface StageProps<M extends Shapes> {
  scene: Scene<M["view"]>;
  /** The latest events, oldest first, to animate. Key an animation by its cue's `after.seq`. */
  cues: Cue<M>[];
  catalog: M["catalog"];
  /** The side that this page plays, if any. */
  mine?: number;
  /** What only that side may see. */
  privateView?: Record<string, unknown>;
  turn?: Turn<M>;
}

export interface ControlsProps<M extends Shapes> extends StageProps<M> {
  turn: Turn<M>;
}

export interface Entry<M extends Shapes> {
  loadout: M["loadout"];
  level?: number;
}

export interface PickerProps<M extends Shapes> {
  catalog: M["catalog"];
  /** What the server fields for an entry with no loadout. */
  defaultLoadout?: unknown;
  entry: Entry<M>;
  onChange(entry: Entry<M>): void;
}

/** A line of the log. With `factors` it opens into them, the last being the result. */
export interface Line {
  icon?: IconName;
  words: ComponentChildren;
  factors?: [label: string, value: string][];
}

export interface Series<M extends Shapes> {
  name: string;
  of(sheet: M["view"]["fighters"][number], view: M["view"]): number;
}

export interface Drawing<M extends Shapes> {
  /** The same fold as the mode's `apply` in Python. */
  apply(view: M["view"], event: M["event"] | CommonEvent): M["view"];
  /** For how many milliseconds an event is shown. Only those above 0 become cues. */
  dwell(event: M["event"] | CommonEvent): number;
  /** The log's line for an event, if it has one. The common events have theirs already. */
  tell(cue: Cue<M>, catalog: M["catalog"]): Line | undefined;
  nameOf(scene: Scene<M["view"]>, fighter: string): string;
  /** The charts of a replay. Each sums a number over a side's fighters. */
  series: Series<M>[];
  /** The entry that a player starts from. */
  firstEntry(catalog: M["catalog"]): Entry<M>;
  /** Why the server would refuse an entry, if it would. */
  objection?(entry: Entry<M>, catalog: M["catalog"]): string | undefined;
  /** The answer that waits for a reveal, if a side's private view names one. */
  chosenIn?(privateView: Record<string, unknown>): M["action"];
  /** The fields of a loadout that a rated fight sets for itself. */
  whenRated?(catalog: M["catalog"]): object;
  Poster: FunctionComponent;
  Stage: FunctionComponent<StageProps<M>>;
  /** A panel beside the stage. */
  Aside?: FunctionComponent<StageProps<M>>;
  Controls: FunctionComponent<ControlsProps<M>>;
  Picker: FunctionComponent<PickerProps<M>>;
}

export type AnyDrawing = Drawing<Shapes>;

/** The last of `cues` that is of a type and passes a test. */
export function lastCue<C extends { event: { type: string } }, T extends C["event"]["type"]>(
  cues: C[],
  type: T,
  test: (event: Extract<C["event"], { type: T }>) => boolean = () => true,
) {
  return cuesOf(cues, type).findLast(({ event }) => test(event));
}

export function cuesOf<C extends { event: { type: string } }, T extends C["event"]["type"]>(
  cues: C[],
  type: T,
) {
  type Typed = C & { event: Extract<C["event"], { type: T }> };
  return cues.filter((cue): cue is Typed => cue.event.type === type);
}
