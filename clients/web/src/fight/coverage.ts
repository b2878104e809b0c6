/** Following one fight from its first event, for as long as a component shows it. */

import type { Client, LiveFight, Prompt } from "@fracas/client";
import { type Signal, signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { Asked } from "../app/asked.ts";
import { viewer } from "../app/viewer.ts";
import { drawingFor } from "../modes/index.ts";
import { Playhead } from "./playhead.ts";
import type { CommonEvent, FightStarted } from "./scene.ts";
import { Timeline } from "./timeline.ts";

/** How far behind a live fight may fall before it plays twice as fast. A player's clock is running, so it waits less. */
const VIEWER_PATIENCE_MS = 1500;
const PLAYER_PATIENCE_MS = 700;
/** A live fight that is younger than this is shown from its start. */
const YOUNG_MS = 3000;

export interface Coverage {
  fight: LiveFight;
  catalog: unknown;
  playhead: Playhead;
  prompts: Signal<readonly Prompt[]>;
}

export function useCoverage(client: Client | undefined, id: string): Asked<Coverage> {
  const [asked, setAsked] = useState<Asked<Coverage>>({});
  useEffect(() => {
    if (!client) return;
    const done = new AbortController();
    const show = (news: Asked<Coverage>) => done.signal.aborted || setAsked(news);
    // A client that has closed is about to be replaced, and the picture can stay until then.
    const fail = (error: unknown) => client.link === "closed" || show({ error });
    cover(client, id, done.signal, fail).then((answer) => show({ answer }), fail);
    return () => done.abort();
  }, [client, id]);
  return asked;
}

/** How far a fight has come, and whether it is over. */
export async function glimpse(client: Client, id: string): Promise<LiveFight> {
  const fight = await client.watch(id);
  if (fight.snapshot) fight.unwatch();
  return fight;
}

async function cover(
  client: Client,
  id: string,
  done: AbortSignal,
  fail: (error: Error) => void,
): Promise<Coverage> {
  const atLast = (undo: () => void) =>
    done.aborted ? undo() : done.addEventListener("abort", undo);
  const { seq: head, result } = await glimpse(viewer.value ?? client, id);
  const fight = await client.watch(id, { fromStart: true });
  atLast(hold(fight));
  atLast(fight.on("failed", fail));

  const [first, ...rest] = fight.moments.map(({ event }) => event as unknown as CommonEvent);
  const timeline = new Timeline(first as FightStarted, drawingFor(fight.mode));
  for (const event of rest) timeline.append(event);
  atLast(fight.on("event", ({ event }) => timeline.append(event as unknown as CommonEvent)));
  const prompts = signal(fight.openPrompts);
  atLast(fight.on("prompts", (open) => (prompts.value = open)));

  const catalog = await fight.catalog();
  for await (const { seq } of fight.events()) if (seq >= head) break;
  const patienceMs = fight.side === undefined ? VIEWER_PATIENCE_MS : PLAYER_PATIENCE_MS;
  const playhead = new Playhead(timeline, result ? undefined : patienceMs);
  if (!result && timeline.timeOf(fight.seq) > YOUNG_MS) playhead.seek(fight.seq);
  atLast(playhead.run());
  return { fight, catalog, playhead, prompts };
}

const holders = new WeakMap<LiveFight, number>();

/** Two screens share one subscription when the second opens before the first has let go. */
function hold(fight: LiveFight): () => void {
  const count = (change: number) =>
    holders.set(fight, (holders.get(fight) ?? 0) + change).get(fight);
  count(1);
  return () => count(-1) || fight.unwatch();
}
