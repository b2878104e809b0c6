/** A private room as somebody sees it who has its code and no seat yet. */

import { ServerError, type wire } from "@fracas/client";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { useQuery } from "../app/query.ts";
import { links } from "../app/route.ts";
import { Name } from "../widgets/name.tsx";
import { Loading, QueryResult } from "../widgets/states.tsx";
import { RoomTerms } from "./waiting.tsx";

const CHECK_MS = 3000;
const GONE: Record<string, [title: string, words: string]> = {
  not_found: [
    "This room is gone",
    "Its fight has started, everyone has left, or the code is wrong.",
  ],
  full: ["This room's fight has started", "It takes no more players."],
};

interface Props {
  mode: string;
  code: string;
  /** The form for joining, which is shown while the room is open. */
  children: ComponentChildren;
}

export function Invitation({ mode, code, children }: Props) {
  const query = useQuery((client) => client.request({ type: "invitation", code }), [], CHECK_MS);
  const link = query.data && links.room(query.data.mode, query.data.code);
  const elsewhere = link !== undefined && link !== links.room(mode, code);
  useEffect(() => {
    if (elsewhere) location.replace(link);
  }, [elsewhere]);
  const gone = query.error instanceof ServerError && GONE[query.error.code];
  if (elsewhere) return <Loading />;
  if (gone) {
    return (
      <section class="panel waiting">
        <h2>{gone[0]}</h2>
        <p>{gone[1]}</p>
        <a class="button primary" href={links.play(mode)}>
          Start another fight
        </a>
      </section>
    );
  }
  return (
    <QueryResult query={query}>
      {(room) => (
        <>
          <Summary room={room} />
          {children}
        </>
      )}
    </QueryResult>
  );
}

function Summary({ room }: { room: wire.Room }) {
  return (
    <section class="panel invitation" aria-label="Invitation">
      <h2>
        <Name>{room.players[0]?.name ?? ""}</Name> invites you to room {room.code}
      </h2>
      <RoomTerms room={room} />
      <p>
        {room.players.length} of {room.seats} seats are taken. Choose what to bring, then join.
      </p>
    </section>
  );
}
