import { Icon } from "../art/icon.tsx";
import { latestError, showError } from "./errors.ts";
import { LiveNotice } from "./live-notice.tsx";
import { reconnecting, replaced, room, signIn, ticket } from "./player.ts";
import { links, route } from "./route.ts";
import { offline, titleOf } from "./viewer.ts";

/** Notices shown on every screen: the connection, live fights, the queue, and the latest error. */
export function Notices() {
  const waitingFor = (ticket.value ?? room.value)?.mode;
  return (
    <div class="notices" role="status">
      {(offline.value || reconnecting.value) && (
        <p class="notice warning">
          <span class="spinner" />{" "}
          <span>Offline. Reconnecting by itself, and fights resume where they stood.</span>
        </p>
      )}
      {replaced.value && (
        <p class="notice warning">
          <Icon name="people" /> <span>You are playing in another tab. This one only watches.</span>
          <button type="button" class="button small" onClick={() => signIn().catch(showError)}>
            Play here
          </button>
        </p>
      )}
      <LiveNotice />
      {waitingFor && !(route.value[0] === "play" && route.value[1] === waitingFor) && (
        <p class="notice">
          <span class="spinner" /> <span>Waiting for your {titleOf(waitingFor)} fight.</span>
          <a class="button small" href={links.play(waitingFor)}>
            Show
          </a>
        </p>
      )}
      {latestError.value && (
        <p class="notice warning">
          <Icon name="warning" /> <span>{latestError.value}</span>
          <button
            type="button"
            class="button small"
            onClick={() => (latestError.value = undefined)}
          >
            Dismiss
          </button>
        </p>
      )}
    </div>
  );
}
