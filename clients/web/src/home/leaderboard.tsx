/** A mode's ladder: established players first, then those whose ratings have yet to settle. */

import type { Client, wire } from "@fracas/client";
import { useEffect, useState } from "preact/hooks";
import { guest } from "../app/guest.ts";
import { useKept } from "../app/memory.ts";
import { useQuery } from "../app/query.ts";
import { links } from "../app/route.ts";
import { modes } from "../app/viewer.ts";
import { QueryResult } from "../widgets/states.tsx";
import { ModeTabs, Standings } from "./lists.tsx";
import { Record } from "./records.tsx";

const ROWS_PER_STEP = 20;
const NEIGHBOURS = 5;

type Ladder = Pick<wire.GetLeaderboard, "mode" | "season">;

/** The first `count` rows, and whether there are more. */
export async function topOf(client: Client, ladder: Ladder, count: number) {
  const rows = new Map<string, wire.LeaderboardRow>();
  const limit = count + 1;
  let page: wire.Leaderboard | undefined;
  for (const established of [true, false]) {
    let cursor: string | null = null;
    while (rows.size <= count) {
      page = await client.request({ type: "leaderboard", ...ladder, established, cursor, limit });
      for (const row of page.rows) if (!rows.has(row.player)) rows.set(row.player, row);
      cursor = page.next;
      if (!cursor) break;
    }
  }
  const { season, seasons } = page as wire.Leaderboard;
  return { rows: [...rows.values()].slice(0, count), more: rows.size > count, season, seasons };
}

export function LeaderboardScreen({ mode = modes.value[0]?.mode ?? "" }: { mode?: string }) {
  return (
    <Record title="Leaderboard">
      <ModeTabs mode={mode} onPick={(picked) => location.replace(links.leaderboard(picked))} />
      <Seasons key={mode} mode={mode} />
    </Record>
  );
}

function Seasons({ mode }: { mode: string }) {
  const [season, setSeason] = useKept<number | undefined>("season", undefined);
  const [count, setCount] = useKept("rows", ROWS_PER_STEP);
  // Ratings move, so "Show more" reads from the top again. Joining a new page to the old rows would
  // repeat a player who has fallen, and miss one who has risen.
  const query = useQuery((client) => topOf(client, { mode, season }, count), [season, count]);
  const [shown, setShown] = useState(query);
  useEffect(() => {
    if (query.data || query.error) setShown(query);
  }, [query]);
  return (
    <QueryResult query={shown}>
      {(top) => (
        <>
          {(top.seasons ?? 1) > 1 && (
            <select
              aria-label="Season"
              value={season ?? top.season ?? 1}
              onChange={(event) => setSeason(Number(event.currentTarget.value))}
            >
              {Array.from({ length: top.seasons ?? 1 }, (_, past) => (top.seasons ?? 1) - past).map(
                (number) => (
                  <option key={number} value={number}>
                    Season {number}
                  </option>
                ),
              )}
            </select>
          )}
          <Standings rows={top.rows} />
          {top.more && (
            <button type="button" class="button" onClick={() => setCount(count + ROWS_PER_STEP)}>
              Show more
            </button>
          )}
          {!top.rows.some((row) => row.player === guest.value?.player) && (
            <OwnRank mode={mode} season={season} />
          )}
        </>
      )}
    </QueryResult>
  );
}

/** The visitor among its neighbours, if it has a rating. */
function OwnRank({ mode, season }: Ladder) {
  const around = guest.value?.player;
  const { data } = useQuery(
    async (client) => {
      if (!around) return;
      const request = { type: "leaderboard", mode, season, around, limit: NEIGHBOURS } as const;
      const { rows } = await client.request({ ...request, established: true });
      return rows.some((row) => row.player === around)
        ? rows
        : (await client.request(request)).rows;
    },
    [season, around],
  );
  if (!data) return null;
  return (
    <>
      <h2>Around you</h2>
      <Standings rows={data} everyone={data.some((row) => row.provisional)} />
    </>
  );
}
