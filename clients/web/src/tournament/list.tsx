/** Lists of tournaments: a few on the home screen, and all of them. */

import type { wire } from "@fracas/client";
import { useQuery } from "../app/query.ts";
import { links } from "../app/route.ts";
import { titleOf } from "../app/viewer.ts";
import { Pages, Record } from "../home/records.tsx";
import { drawingFor } from "../modes/index.ts";
import { Name } from "../widgets/name.tsx";
import { Empty } from "../widgets/states.tsx";
import { counted } from "../widgets/words.ts";

const EVERY_MS = 5000;
const ON_HOME = 4;
const STATES = ["running", "open", "ended"] as const;
const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export const factsOf = (row: wire.TournamentRow) =>
  [
    `${titleOf(row.mode)} ${row.format === "swiss" ? "Swiss" : "knockout"}`,
    counted(row.players, "player"),
    WHEN.format(row.starts_at_ms),
  ].join(" · ");

export function StateTag({ state }: Pick<wire.TournamentRow, "state">) {
  return state === "running" ? (
    <span class="tag live">Live</span>
  ) : (
    <span class="tag">{state}</span>
  );
}

/** A server that has had no tournament shows nothing. */
export function HomeTournaments() {
  const { data } = useQuery(
    async (client) => {
      const pages = await Promise.all(
        STATES.map((state) => client.request({ type: "tournaments", state })),
      );
      // Of those that are open, the next to start comes first.
      return pages.flatMap(({ rows }) => (rows[0]?.state === "open" ? rows.toReversed() : rows));
    },
    [],
    EVERY_MS,
  );
  if (!data?.length) return null;
  return (
    <section class="panel">
      <header>
        <h2>Tournaments</h2> <a href={links.tournaments}>All tournaments</a>
      </header>
      <Rows rows={data.slice(0, ON_HOME)} />
    </section>
  );
}

export function TournamentsScreen() {
  return (
    <Record title="Tournaments">
      <Pages load={(client, cursor) => client.request({ type: "tournaments", cursor })}>
        {(rows) => <Rows rows={rows} />}
      </Pages>
    </Record>
  );
}

function Rows({ rows }: { rows: wire.TournamentRow[] }) {
  if (rows.length === 0) return <Empty icon="crown">No tournament has been announced.</Empty>;
  return (
    <div class="rows">
      {rows.map((row) => {
        const { Poster } = drawingFor(row.mode);
        return (
          <a key={row.tournament} class="row" href={links.tournament(row.tournament)}>
            <span class="poster">
              <Poster />
            </span>
            <span class="what">
              <span class="who">
                <Name>{row.name}</Name>
              </span>
              <small>{factsOf(row)}</small>
            </span>
            <StateTag state={row.state} />
          </a>
        );
      })}
    </div>
  );
}
