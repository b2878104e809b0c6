import { useEffect, useState } from "preact/hooks";
import { spectate } from "../app/viewer.ts";
import { hasDrawing } from "../modes/index.ts";
import { fetchProgress, type Playback } from "./playback.ts";
import type { Scene, View } from "./scene.ts";

const PAUSE_MS = 200;

/**
 * The scene to draw. The page cannot fold the events of a mode that has no drawing, so there it asks
 * the server for snapshots, on a connection of their own: a `watch` would replace the one in use.
 */
export function useScene({ fight, playhead }: Playback): Scene {
  const [latest, setLatest] = useState<View>();
  useEffect(() => {
    if (hasDrawing(fight.mode)) return;
    let wanted = true;
    const refresh = async () => {
      const client = await spectate();
      try {
        for (let seen = 0; wanted && !(fight.result && seen >= fight.seq); ) {
          const snapshot = seen < fight.seq && (await fetchProgress(client, fight.id)).snapshot;
          if (snapshot) {
            seen = snapshot.seq;
            setLatest(snapshot.state as unknown as View);
          }
          await new Promise((resume) => setTimeout(resume, PAUSE_MS));
        }
      } finally {
        client.close();
      }
    };
    const keepRefreshing = () =>
      refresh().catch(() => wanted && setTimeout(keepRefreshing, 10 * PAUSE_MS));
    void keepRefreshing();
    return () => {
      wanted = false;
    };
  }, [fight]);
  const scene = playhead.scene.value;
  const rewound = playhead.replaying.value && !scene.result;
  return latest && !rewound ? { ...scene, state: latest } : scene;
}
