import type { Prompt } from "@fracas/client";
import { useMemo, useRef, useState } from "preact/hooks";
import { showError } from "../app/errors.ts";
import type { Shapes, Turn } from "../modes/drawing.ts";
import type { Playback } from "./playback.ts";

export interface Turns {
  /** The prompt to answer, once the stage has caught up with it. */
  prompt?: Prompt;
  /** That prompt's turn or, between prompts, the last one's, which no longer acts. */
  turn?: Turn<Shapes>;
  /** Why the player's last turn was not its own, until it plays one. */
  missed?: "timed_out" | "too_late";
}

export function useTurns({ fight, prompts, playhead, privateView }: Playback): Turns {
  const { seq: now, state } = playhead.scene.value;
  const prompt = prompts.value.find(({ seq }) => seq <= now);
  const [held, setHeld] = useState<{ prompt: Prompt; what: string | null }>();
  const [answer, setAnswer] = useState<{ seq: number; action?: object }>({ seq: now });
  const [refused, setRefused] = useState(false);
  const latest = useRef(prompt);
  if (prompt) latest.current = prompt;

  const since = useMemo(
    () => fight.moments.slice(answer.seq, now).map(({ event }) => event),
    [answer, now],
  );
  const timedOut = since.some(({ type, side }) => type === "timed_out" && side === fight.side);
  const missed = refused ? "too_late" : timedOut ? "timed_out" : undefined;
  const pending = since.every(({ type }) => type === "timed_out" || type === "autopilot");

  const act = async (action: object) => {
    if (!prompt?.open) return;
    setAnswer({ seq: prompt.seq, action });
    setRefused(false);
    setRefused(!(await prompt.act(action as Prompt["legal"][number])));
  };
  // After a reload, or on another device, only the server knows what was chosen.
  const told = privateView.value && playhead.timeline.drawing.chosenIn?.(privateView.value);
  const own = state.fighters.find(({ side }) => side === fight.side);
  const asked = latest.current ?? (told && own && { fighter: own.id, legal: [told] });
  const turn: Turn<Shapes> | undefined = asked && {
    fighter: asked.fighter,
    legal: [...asked.legal],
    secrets: latest.current?.view,
    act: (action) => void act(action).catch(showError),
    chosen: prompt || missed ? undefined : (told ?? (pending ? answer.action : undefined)),
    held: held && held.prompt === prompt ? held.what : null,
    hold: (what) => prompt && setHeld({ prompt, what }),
  };
  return { prompt, turn, missed };
}
