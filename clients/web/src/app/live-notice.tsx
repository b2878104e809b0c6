/** The way back to the player's live fights, on every screen but their own. */

import { type Client, ServerError } from "@fracas/client";
import { Icon } from "../art/icon.tsx";
import { useNow } from "../widgets/clock.ts";
import { duration } from "../widgets/words.ts";
import { guest } from "./guest.ts";
import { forget, openTurns } from "./own-fights.ts";
import { player } from "./player.ts";
import { useQuery } from "./query.ts";
import { links, route } from "./route.ts";
import { titleOf } from "./viewer.ts";

const CHECK_MS = 10_000;

const msLeft = (id: string) => openTurns.value[id]?.msLeft ?? Number.MAX_VALUE;

async function forgetIfOver(client: Client, fight: string): Promise<void> {
  try {
    await client.request({ type: "result", fight });
  } catch (error) {
    if (!(error instanceof ServerError && error.code === "not_found")) return;
  }
  forget(fight);
}

export function LiveNotice() {
  const modes = guest.value?.fights ?? {};
  const unfollowed = player.value ? [] : Object.keys(modes);
  const checked = useQuery(
    (client) => Promise.all(unfollowed.map((id) => forgetIfOver(client, id))),
    [unfollowed.join()],
    CHECK_MS,
  );
  const [urgent, ...others] = Object.entries(modes)
    .filter(([id]) => route.value[1] !== id)
    .sort(([one], [other]) => msLeft(one) - msLeft(other));
  if (!urgent || (unfollowed.length > 0 && !checked.data)) return null;
  return (
    <div class="notice own-fights">
      <OwnFight id={urgent[0]} mode={urgent[1]} />
      {others.length > 0 && (
        <details key={route.value.join()}>
          <summary>{others.length} more</summary>
          {others.map(([id, mode]) => (
            <OwnFight key={id} id={id} mode={mode} />
          ))}
        </details>
      )}
    </div>
  );
}

function OwnFight({ id, mode }: { id: string; mode: string }) {
  useNow();
  const turn = openTurns.value[id];
  return (
    <p>
      <Icon name="sword" />{" "}
      {turn ? (
        <span>
          <em>Your turn</em> in {titleOf(mode)}: <b role="timer">{duration(turn.msLeft)}</b>
        </span>
      ) : (
        <span>Your {titleOf(mode)} fight is going on.</span>
      )}
      <a class="button small primary" href={links.fight(id)}>
        Back to it
      </a>
    </p>
  );
}
