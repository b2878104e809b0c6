import type { Prompt } from "@fracas/client";
import { useMemo, useRef, useState } from "preact/hooks";
import { showError } from "../app/errors.ts";
import { attempt } from "../app/memory.ts";
import type { Shapes, Turn } from "../modes/drawing.ts";
import type { Playback } from "./playback.ts";

const ANSWER_KEY = "fracas.v1.answer";

/** A prompt and what was chosen. The server repeats neither, so it is stored to outlive a reload. */
interface Answer extends Pick<Prompt, "seq" | "fighter" | "legal"> {
  fight: string;
  action: object;
}

export interface Turns {
  /** The prompt to answer, once the stage has caught up with it. */
  prompt?: Prompt;
  /** That prompt's turn or, between prompts, the last one's, which no longer acts. */
  turn?: Turn<Shapes>;
  /** Why the player's last turn was not its own, until it plays one. */
  missed?: "timed_out" | "too_late";
}

export function useTurns({ fight, prompts, playhead }: Playback): Turns {
  const now = playhead.scene.value.seq;
  const prompt = prompts.value.find(({ seq }) => seq <= now);
  const [held, setHeld] = useState<{ prompt: Prompt; what: string | null }>();
  const [answer, setAnswer] = useState(() => storedAnswer(fight.id));
  const [refused, setRefused] = useState(false);
  const latest = useRef(prompt);
  if (prompt) latest.current = prompt;

  const since = useMemo(
    () => fight.moments.slice(answer?.seq ?? 0, now).map(({ event }) => event),
    [answer, now],
  );
  const timedOut = since.some(({ type, side }) => type === "timed_out" && side === fight.side);
  const missed = refused ? "too_late" : timedOut ? "timed_out" : undefined;
  const pending = since.every(({ type }) => type === "timed_out" || type === "autopilot");

  const act = async (action: object) => {
    if (!prompt?.open) return;
    const { seq, fighter, legal } = prompt;
    const given = { fight: fight.id, seq, fighter, legal, action };
    attempt(() => localStorage.setItem(ANSWER_KEY, JSON.stringify(given)));
    setAnswer(given);
    setRefused(false);
    setRefused(!(await prompt.act(action as Prompt["legal"][number])));
  };
  const asked = latest.current ?? (answer && answer.seq <= now ? answer : undefined);
  const turn: Turn<Shapes> | undefined = asked && {
    fighter: asked.fighter,
    legal: [...asked.legal],
    secrets: latest.current?.view,
    act: (action) => void act(action).catch(showError),
    chosen: !prompt && pending && !missed ? answer?.action : undefined,
    held: held && held.prompt === prompt ? held.what : null,
    hold: (what) => prompt && setHeld({ prompt, what }),
  };
  return { prompt, turn, missed };
}

function storedAnswer(fight: string): Answer | undefined {
  const stored = attempt(() => JSON.parse(localStorage.getItem(ANSWER_KEY) ?? "null"));
  return stored?.fight === fight ? stored : undefined;
}
