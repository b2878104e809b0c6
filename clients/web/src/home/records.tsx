/** The long lists: live fights, replays and a player's history, a page at a time. */

import type { Client } from "@fracas/client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { showError } from "../app/errors.ts";
import { guest } from "../app/guest.ts";
import { useKept, visitId } from "../app/memory.ts";
import { player, signIn } from "../app/player.ts";
import { useQuery } from "../app/query.ts";
import { links } from "../app/route.ts";
import { Name } from "../widgets/name.tsx";
import { Empty, QueryResult } from "../widgets/states.tsx";
import { FightList, ModeTabs } from "./lists.tsx";

interface Page<Row> {
  rows: Row[];
  next: string | null;
}

interface PagesProps<Row> {
  load(client: Client, cursor?: string): Promise<Page<Row>>;
  cursor?: string;
  depth?: number;
  children(rows: Row[]): ComponentChildren;
}

/** The pages of the latest list, so that Back finds each row where it was. */
let held = { list: "", pages: new Map<string | undefined, unknown>() };

async function heldPage<P>(list: string, cursor: string | undefined, load: () => Promise<P>) {
  if (held.list !== list) held = { list, pages: new Map() };
  const { pages } = held;
  if (!pages.has(cursor)) pages.set(cursor, await load());
  return pages.get(cursor) as P;
}

/** One page and, on request, all that follows it. */
export function Pages<Row>({ load, cursor, depth = 0, children }: PagesProps<Row>) {
  const query = useQuery((client) => load(client, cursor), [cursor]);
  const [more, setMore] = useKept(`more ${depth}`, false);
  return (
    <QueryResult query={query}>
      {({ rows, next }) => (
        <>
          {children(rows)}
          {next &&
            (more ? (
              <Pages load={load} cursor={next} depth={depth + 1}>
                {children}
              </Pages>
            ) : (
              <button type="button" class="button" onClick={() => setMore(true)}>
                Show more
              </button>
            ))}
        </>
      )}
    </QueryResult>
  );
}

export function Record({
  title,
  children,
}: {
  title: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <div class="record">
      <h1>{title}</h1>
      <section class="panel">{children}</section>
    </div>
  );
}

export function FightsScreen({ mode, finished = false }: { mode?: string; finished?: boolean }) {
  const link = finished ? links.replays : links.live;
  const load = (client: Client, cursor?: string) => {
    const ask = () => client.request({ type: "fights", finished, mode, cursor });
    return finished ? heldPage(visitId(), cursor, ask) : ask();
  };
  const empty = finished ? "No fight has ended yet." : "Nobody is fighting. Start something!";
  return (
    <Record title={finished ? "Replays" : "Live now"}>
      {finished && <a href={links.file}>Open a replay from a file</a>}
      <ModeTabs all mode={mode} onPick={(picked) => location.replace(link(picked))} />
      <Pages load={load}>{(rows) => <FightList rows={rows} empty={empty} />}</Pages>
    </Record>
  );
}

export function HistoryScreen({ of = guest.value?.player }: { of?: string }) {
  const own = of === guest.value?.player;
  const signedIn = player.value;
  const list = `${visitId()} ${of} ${Boolean(signedIn)}`;
  const [name, setName] = useState<string>();
  const load = async (client: Client, cursor?: string) => {
    const ask = () => (signedIn ?? client).request({ type: "history", player: of, cursor });
    const page = await heldPage(list, cursor, ask);
    const latest = !cursor && page.rows[0];
    if (latest) setName(latest.sides[latest.side]?.name);
    return page;
  };
  const whose = own ? guest.value?.name : name;
  return (
    <Record
      title={
        whose ? (
          <>
            <Name>{whose}</Name>'s history
          </>
        ) : (
          "History"
        )
      }
    >
      {of ? (
        <Pages key={list} load={load}>
          {(rows) => <FightList rows={rows} empty="No finished fights yet." />}
        </Pages>
      ) : (
        <Empty icon="sword">
          You have not fought yet. <a href={links.home}>Pick a fight.</a>
        </Empty>
      )}
      {of && own && !signedIn && (
        <button type="button" class="button" onClick={() => signIn().catch(showError)}>
          Sign in here to see private fights too
        </button>
      )}
    </Record>
  );
}
