/** The player's panel: whose turn it is, the clock, the mode's controls, autopilot and forfeit. */

import type { LiveFight, Prompt } from "@fracas/client";
import { useEffect, useRef, useState } from "preact/hooks";
import { showError } from "../app/errors.ts";
import { Icon } from "../art/icon.tsx";
import type { AnyDrawing, Shapes, StageProps } from "../modes/drawing.ts";
import { useNow } from "../widgets/clock.ts";
import { Name } from "../widgets/name.tsx";
import { classes, duration } from "../widgets/words.ts";
import type { Turns } from "./turn.ts";

const URGENT_SECONDS = 5;
const CONFIRM_MS = 10_000;
const MISSED = {
  timed_out: "Time ran out, so the autopilot played",
  too_late: "Too late: the autopilot had played",
};

interface Props extends Turns {
  fight: LiveFight;
  drawing: AnyDrawing;
  stage: StageProps<Shapes>;
}

export function ControlPanel({ fight, drawing, stage, prompt, turn, missed }: Props) {
  const controls = useRef<HTMLDivElement>(null);
  const autopilot = stage.scene.sides[fight.side ?? 0]?.autopilot ?? false;
  // Among its own side, a fighter needs no owner's name.
  const fighters = stage.scene.state.fighters.filter(({ side }) => side === fight.side);
  const ownSide = { ...stage.scene, state: { ...stage.scene.state, fighters } };
  const [parked, setParked] = useState(fight.parked);
  useEffect(() => {
    setParked(fight.parked);
    return fight.on("parked", setParked);
  }, [fight]);
  useEffect(() => {
    // What had the focus may have gone. It returns to the first choice, or to a group that offers itself.
    if (prompt && document.activeElement?.matches("body, main, :disabled")) {
      controls.current
        ?.querySelector<HTMLElement>("[tabindex], .choice:enabled")
        ?.focus({ preventScroll: true });
    }
  }, [prompt, turn?.held]);
  return (
    <section class={classes("panel control-panel", prompt && "open")} aria-label="Your controls">
      <p class="missed" role="status">
        {missed && MISSED[missed]}
      </p>
      <header>
        <h2 aria-live="polite">
          {prompt ? (
            <>
              Your turn: <Name>{drawing.nameOf(ownSide, prompt.fighter)}</Name>
            </>
          ) : parked ? (
            "Paused for an update"
          ) : autopilot ? (
            "The autopilot is playing"
          ) : turn?.chosen ? (
            "You have chosen. Waiting…"
          ) : (
            "Waiting for your turn"
          )}
        </h2>
        {prompt && <Clock prompt={prompt} />}
      </header>
      <div ref={controls} class="controls" aria-disabled={!prompt}>
        {turn && <drawing.Controls {...stage} turn={turn} />}
      </div>
      <footer>
        <button
          type="button"
          class="button small"
          aria-pressed={autopilot}
          onClick={() => fight.autopilot(!autopilot).catch(showError)}
        >
          <Icon name="robot" /> Autopilot {autopilot ? "on" : "off"}
        </button>
        <Forfeit fight={fight} />
      </footer>
    </section>
  );
}

function Clock({ prompt }: { prompt: Prompt }) {
  useNow();
  const seconds = Math.ceil(prompt.msLeft / 1000);
  return (
    <span
      class={classes("clock", seconds <= URGENT_SECONDS && "urgent")}
      role="timer"
      aria-label="Time left"
    >
      <Icon name={seconds <= URGENT_SECONDS ? "warning" : "clock"} /> {duration(prompt.msLeft)}
    </span>
  );
}

function Forfeit({ fight }: { fight: LiveFight }) {
  const [sure, setSure] = useState(false);
  // Safari gives a tapped button no focus to lose.
  useEffect(() => {
    const timer = setTimeout(setSure, CONFIRM_MS, false);
    return () => clearTimeout(timer);
  }, [sure]);
  return (
    <button
      type="button"
      class={classes("button small", sure && "danger")}
      onClick={() => (sure ? fight.forfeit().catch(showError) : setSure(true))}
      onBlur={() => setSure(false)}
    >
      <Icon name="flag" /> {sure ? "Really forfeit?" : "Forfeit"}
    </button>
  );
}
