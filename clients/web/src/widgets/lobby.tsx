import type { wire } from "@fracas/client";
import { useMemo } from "preact/hooks";
import { modes } from "../app/viewer.ts";
import { useNow } from "./clock.ts";

/** When a lobby's fight starts, or how many players it lacks. */
export function Countdown({ lobby }: { lobby: wire.Lobby }) {
  const receivedMs = useMemo(Date.now, [lobby]);
  const now = useNow();
  if (lobby.starts_in_ms !== null) {
    return (
      <b role="timer">
        Starts in {Math.max(0, Math.ceil((receivedMs + lobby.starts_in_ms - now) / 1000))} s
      </b>
    );
  }
  const needed = modes.value.find(({ mode }) => mode === lobby.mode)?.min_players ?? 2;
  return <span>Needs {Math.max(1, needed - lobby.waiting)} more</span>;
}
