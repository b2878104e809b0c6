/** What a viewer knows of a fight: its first event, with every later one folded in. */

export interface Side {
  side: number;
  player: string | null;
  name: string;
  bot: boolean;
  autopilot?: boolean;
  team?: number | null;
}

export interface Sheet {
  id: string;
  kind: string;
  side: number | null;
}

export interface View<S extends Sheet = Sheet> {
  fighters: S[];
}

export interface FightStarted {
  type: "fight_started";
  mode: string;
  sides: Side[];
  state: View;
  options?: object;
  seed_hash: string;
}

export interface FightEnded {
  type: "fight_ended";
  reason: "won" | "draw" | "lost" | "forfeit" | "aborted";
  winner: number | null;
  winners?: number[] | null;
  absent?: number[] | null;
  places: number[];
  rated: boolean;
  seed: string;
  report?: unknown;
}

/** The events of every mode. */
export type CommonEvent =
  | FightStarted
  | FightEnded
  | { type: "defeated"; fighter: string; by: string | null }
  | { type: "round_ended"; round: number }
  | { type: "timed_out"; side: number; away: boolean }
  | { type: "autopilot"; side: number; on: boolean }
  | { type: "forfeited"; side: number };

export interface Scene<V extends View = View> {
  seq: number;
  sides: Side[];
  state: V;
  result?: FightEnded;
}

/** A mode's events pass through the page's shared parts under the type of the common ones. */
export type Apply = (view: View, event: CommonEvent) => View;

/** Sides that share a name get their numbers too. */
export function opening({ sides, state }: FightStarted): Scene {
  const distinct = (one: Side) =>
    sides.some((other) => other !== one && other.name === one.name)
      ? { ...one, name: `${one.name} #${one.side + 1}` }
      : one;
  return { seq: 1, sides: sides.map(distinct), state };
}

export function sceneAfter(scene: Scene, event: CommonEvent, apply: Apply): Scene {
  const next = { ...scene, seq: scene.seq + 1, state: apply(scene.state, event) };
  if (event.type === "fight_ended") next.result = event;
  if (event.type === "autopilot") {
    next.sides = scene.sides.map((one) =>
      one.side === event.side ? { ...one, autopilot: event.on } : one,
    );
  }
  return next;
}

export function fighterIn<S extends Sheet>(view: View<S>, id: string): S {
  const sheet = view.fighters.find((fighter) => fighter.id === id);
  if (!sheet) throw new Error(`the fight has no fighter ${id}`);
  return sheet;
}

/** A name that two sides field goes by its owner's name too. */
export function distinctName(
  { state, sides }: Scene<View<Sheet & { name?: unknown }>>,
  id: string,
): string {
  const { name, side } = fighterIn(state, id);
  const shared = state.fighters.some((other) => other.name === name && other.side !== side);
  return shared && side !== null ? `${sides[side]?.name}'s ${name}` : `${name}`;
}

export function withFighter<V extends View>(
  view: V,
  id: string,
  changes: Partial<V["fighters"][number]>,
): V {
  return {
    ...view,
    fighters: view.fighters.map((sheet) => (sheet.id === id ? { ...sheet, ...changes } : sheet)),
  };
}
