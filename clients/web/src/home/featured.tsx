/** A live fight on the home screen. When it ends, one of another mode takes its place. */

import type { wire } from "@fracas/client";
import { useEffect, useState } from "preact/hooks";
import { links } from "../app/route.ts";
import { modes, titleOf, viewer } from "../app/viewer.ts";
import { Icon } from "../art/icon.tsx";
import { type Playback, usePlayback } from "../fight/playback.ts";
import { Outcome } from "../fight/verdict.tsx";
import { drawingFor, hasDrawing } from "../modes/index.ts";

const LINGER_MS = 2500;

export function Featured({ live }: { live?: wire.FightRow[] }) {
  const [shown, setShown] = useState<wire.FightRow>();
  const [done, setDone] = useState(true);
  useEffect(() => {
    if (!(done && live)) return;
    const order = modes.value.map(({ mode }) => mode).filter(hasDrawing);
    const from = order.indexOf(shown?.mode ?? "") + 1;
    const next = [...order.slice(from), ...order.slice(0, from)].flatMap((mode) =>
      live.filter((row) => row.mode === mode && row.fight !== shown?.fight),
    )[0];
    if (!next) return;
    setShown(next);
    setDone(false);
  }, [live, done]);
  const { Poster } = drawingFor(shown?.mode ?? modes.value[0]?.mode ?? "");
  return (
    <section class="featured" aria-label="Featured fight">
      <div class="stage" aria-hidden="true">
        {shown ? (
          <Showing key={shown.fight} row={shown} onDone={() => setDone(true)} />
        ) : (
          <Poster />
        )}
      </div>
      <div class="caption">
        {shown ? (
          <>
            {live?.some(({ fight }) => fight === shown.fight) ? (
              <span class="tag live">Live</span>
            ) : (
              <span class="tag">Replay</span>
            )}{" "}
            <h2>{titleOf(shown.mode)}</h2>
            <button type="button" class="button small" onClick={() => setDone(true)}>
              Next
            </button>
            <a class="button small primary" href={links.fight(shown.fight)}>
              <Icon name="eye" /> Watch
            </a>
          </>
        ) : (
          <p>
            {live
              ? "All is quiet. Pick a mode, and bots will fight you at once."
              : "Looking for a fight…"}
          </p>
        )}
      </div>
    </section>
  );
}

function Showing({ row, onDone }: { row: wire.FightRow; onDone(): void }) {
  const { data, error } = usePlayback(viewer.value, row.fight);
  const over = Boolean(error || data?.playhead.replaying.value);
  useEffect(() => {
    if (!over) return;
    const timer = setTimeout(onDone, LINGER_MS);
    return () => clearTimeout(timer);
  }, [over]);
  const { Poster } = drawingFor(row.mode);
  return data ? <Stage playback={data} /> : <Poster />;
}

function Stage({ playback: { playhead, catalog } }: { playback: Playback }) {
  const { drawing } = playhead.timeline;
  const scene = playhead.scene.value;
  return (
    <>
      <drawing.Stage scene={scene} cues={playhead.cues.value} catalog={catalog} />
      {scene.result && (
        <p class="count outcome" role="status">
          <Outcome sides={scene.sides} result={scene.result} />
        </p>
      )}
    </>
  );
}
