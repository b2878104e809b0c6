/** A replay from a file on the visitor's own device. */

import { useEffect, useState } from "preact/hooks";
import { latestError, showError } from "../app/errors.ts";
import { FightLayout } from "../fight/layout.tsx";
import { Playhead } from "../fight/playhead.ts";
import { Verdict } from "../fight/verdict.tsx";
import { Record } from "../home/records.tsx";
import { type Replay, readReplay } from "./read.ts";

export function FileScreen() {
  const [replay, setReplay] = useState<Replay>();
  if (replay) return <Showing {...replay} onClose={() => setReplay(undefined)} />;
  const open = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    latestError.value = undefined;
    try {
      if (file) setReplay(await readReplay(file));
    } catch (error) {
      showError(`Cannot open ${file?.name}: ${(error as Error).message}`);
      // Or the same file, once mended, could not be picked again.
      input.value = "";
    }
  };
  return (
    <Record title="Open a replay">
      <label class="field">
        <span>
          Pick a file saved by <code>fracas simulate</code> or <code>fracas replay</code> with{" "}
          <code>--export</code>. It stays on this device.
        </span>
        <input type="file" onChange={({ currentTarget }) => open(currentTarget)} />
      </label>
    </Record>
  );
}

function Showing({ timeline, catalog, onClose }: Replay & { onClose(): void }) {
  const [playhead] = useState(() => new Playhead(timeline));
  useEffect(() => playhead.run(), []);
  const scene = playhead.scene.value;
  const close = (
    <button type="button" class="button small" onClick={onClose}>
      Close
    </button>
  );
  return (
    <FightLayout
      playhead={playhead}
      stage={{ scene, cues: playhead.cues.value, catalog }}
      actions={close}
    >
      {scene.result && <Verdict sides={scene.sides} result={scene.result} />}
    </FightLayout>
  );
}
