import type { Prompt } from "@fracas/client";
import { useRef, useState } from "preact/hooks";
import { showError } from "../app/errors.ts";
import type { Shapes, Turn } from "../modes/drawing.ts";
import type { Playback } from "./playback.ts";

export interface Turns {
  /** The prompt to answer, once the stage has caught up with it. */
  prompt?: Prompt;
  /** That prompt's turn or, between prompts, the last one's, which no longer acts. */
  turn?: Turn<Shapes>;
}

export function useTurns({ prompts, playhead }: Playback): Turns {
  const prompt = prompts.value.find(({ seq }) => seq <= playhead.scene.value.seq);
  const [held, setHeld] = useState<{ prompt: Prompt; what: string | null }>();
  const latest = useRef(prompt);
  if (prompt) latest.current = prompt;
  if (!latest.current) return {};
  const turn: Turn<Shapes> = {
    fighter: latest.current.fighter,
    legal: [...latest.current.legal],
    secrets: latest.current.view,
    act: (action) => void prompt?.act(action as Prompt["legal"][number]).catch(showError),
    held: held && held.prompt === prompt ? held.what : null,
    hold: (what) => prompt && setHeld({ prompt, what }),
  };
  return { prompt, turn };
}
