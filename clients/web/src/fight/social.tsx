/** What a fight's players have to say to each other: emotes, and a rematch once it is over. */

import type { LiveFight, wire } from "@fracas/client";
import { useEffect, useState } from "preact/hooks";
import { showError } from "../app/errors.ts";
import { player, signIn } from "../app/player.ts";
import { Icon } from "../art/icon.tsx";
import { Name } from "../widgets/name.tsx";

const EMOTES: Record<wire.SendEmote["emote"], string> = {
  hello: "Hello!",
  thanks: "Thanks!",
  wow: "Wow!",
  oops: "Oops!",
  gg: "Good game!",
};
const SHOWN_MS = 6000;

export function Emotes({ fight }: { fight: LiveFight }) {
  const [latest, setLatest] = useState<wire.Emote>();
  const [muted, setMuted] = useState(fight.muted);
  useEffect(() => fight.on("emote", setLatest), [fight]);
  useEffect(() => {
    fight.muted = muted;
    setLatest(undefined);
  }, [fight, muted]);
  useEffect(() => {
    const timer = setTimeout(() => setLatest(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [latest]);
  return (
    <section class="panel emotes" aria-label="Emotes">
      <p aria-live="polite">
        {latest && (
          <>
            <Name>{fight.sides[latest.side]?.name ?? ""}</Name>:{" "}
            {EMOTES[latest.emote as keyof typeof EMOTES] ?? latest.emote}
          </>
        )}
      </p>
      <div>
        {(Object.keys(EMOTES) as (keyof typeof EMOTES)[]).map((emote) => (
          <button
            key={emote}
            type="button"
            class="button small"
            onClick={() => fight.emote(emote).catch(showError)}
          >
            {EMOTES[emote]}
          </button>
        ))}
        <button
          type="button"
          class="button small"
          aria-pressed={muted}
          onClick={() => setMuted(!muted)}
        >
          {muted ? "Muted" : "Mute"}
        </button>
      </div>
    </section>
  );
}

export function Rematch({ fight, mine }: { fight: LiveFight; mine: number }) {
  const [asking, setAsking] = useState(fight.rematchSides);
  useEffect(() => fight.on("rematchSides", setAsking), [fight]);
  const waiting = asking.includes(mine);
  // A player who has moved on must not be pulled into a fight.
  useEffect(() => {
    const leave = () => fight.rematchSides.includes(mine) && withdraw();
    return () => void leave();
  }, [fight, mine]);
  const ask = async () => (await signIn()).rematch(fight.id);
  return (
    <p class="notice" role="status">
      <Icon name="sword" />{" "}
      <span>
        {waiting
          ? "Waiting for an answer."
          : asking.length > 0
            ? "You are asked for a rematch."
            : "Once more, on the same terms?"}
      </span>
      <button
        type="button"
        class="button small primary"
        onClick={() => (waiting ? withdraw() : ask().catch(showError))}
      >
        {waiting ? "Cancel" : "Rematch"}
      </button>
    </p>
  );
}

const withdraw = () => player.value?.leave().catch(showError);
