/** Following one fight from its first event, for as long as a component shows it. */

import type { Client, LiveFight, Prompt } from "@fracas/client";
import { type Signal, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { hold } from "../app/own-fights.ts";
import type { Query } from "../app/query.ts";
import { viewer } from "../app/viewer.ts";
import { drawingFor } from "../modes/index.ts";
import { Playhead } from "./playhead.ts";
import type { CommonEvent, FightStarted } from "./scene.ts";
import { Timeline } from "./timeline.ts";

/** How far behind a live fight may fall before it plays twice as fast. A player's clock is running, so it waits less. */
const VIEWER_LAG_MS = 1500;
const PLAYER_LAG_MS = 700;
/** A live fight that is younger than this is shown from its start. */
const FROM_START_MS = 3000;

export interface Playback {
  fight: LiveFight;
  catalog: unknown;
  playhead: Playhead;
  prompts: Signal<readonly Prompt[]>;
  privateView: Signal<LiveFight["private"]>;
}

export function usePlayback(client: Client | undefined, id: string): Query<Playback> {
  const [query, setQuery] = useState<Query<Playback>>({});
  useEffect(() => {
    if (!client) return;
    const done = new AbortController();
    const show = (result: Query<Playback>) => done.signal.aborted || setQuery(result);
    // A closed client is about to be replaced, so keep showing the fight until then.
    const fail = (error: unknown) => client.link === "closed" || show({ error });
    startPlayback(client, id, done.signal, fail).then((data) => show({ data }), fail);
    return () => done.abort();
  }, [client, id]);
  return query;
}

/** Fetches a fight's latest event number and result, without following it. */
export async function fetchProgress(client: Client, id: string): Promise<LiveFight> {
  const fight = await client.watch(id);
  if (fight.snapshot) fight.unwatch();
  return fight;
}

async function startPlayback(
  client: Client,
  id: string,
  done: AbortSignal,
  fail: (error: Error) => void,
): Promise<Playback> {
  const onAbort = (undo: () => void) =>
    done.aborted ? undo() : done.addEventListener("abort", undo);
  const { seq: head, result } = await fetchProgress(viewer.value ?? client, id);
  const fight = await client.watch(id, { fromStart: true });
  onAbort(hold(fight));
  onAbort(fight.on("failed", fail));

  const [first, ...rest] = fight.moments.map(({ event }) => event as unknown as CommonEvent);
  const timeline = new Timeline(first as FightStarted, drawingFor(fight.mode));
  for (const event of rest) timeline.append(event);
  onAbort(fight.on("event", ({ event }) => timeline.append(event as unknown as CommonEvent)));
  const prompts = signal(fight.openPrompts);
  onAbort(fight.on("prompts", (open) => (prompts.value = open)));
  const privateView = signal(fight.private);
  onAbort(fight.on("private", (view) => (privateView.value = view)));

  const catalog = await fight.catalog();
  for await (const { seq } of fight.events()) if (seq >= head) break;
  const lagMs = fight.side === undefined ? VIEWER_LAG_MS : PLAYER_LAG_MS;
  const playhead = new Playhead(timeline, result ? undefined : lagMs);
  if (!result && timeline.timeOf(fight.seq) > FROM_START_MS) playhead.seek(fight.seq);
  onAbort(playhead.run());
  return { fight, catalog, playhead, prompts, privateView };
}
