/** The long lists: replays and a player's history, a page at a time. */

import type { Client } from "@fracas/client";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { showError } from "../app/errors.ts";
import { guest } from "../app/guest.ts";
import { player, signIn } from "../app/player.ts";
import { useQuery } from "../app/query.ts";
import { links } from "../app/route.ts";
import { Empty, QueryResult } from "../widgets/states.tsx";
import { FightList, ModeTabs } from "./lists.tsx";

interface PagesProps<Row> {
  load(client: Client, cursor?: string): Promise<{ rows: Row[]; next: string | null }>;
  cursor?: string;
  children(rows: Row[]): ComponentChildren;
}

/** One page and, on request, all that follows it. */
function Pages<Row>({ load, cursor, children }: PagesProps<Row>) {
  const query = useQuery((client) => load(client, cursor), [cursor]);
  const [more, setMore] = useState(false);
  return (
    <QueryResult query={query}>
      {({ rows, next }) => (
        <>
          {children(rows)}
          {next &&
            (more ? (
              <Pages load={load} cursor={next}>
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

function Record({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="record">
      <h1>{title}</h1>
      <section class="panel">{children}</section>
    </div>
  );
}

export function ReplaysScreen() {
  const [mode, setMode] = useState<string>();
  return (
    <Record title="Replays">
      <ModeTabs all mode={mode} onPick={setMode} />
      <Pages
        key={mode ?? ""}
        load={(client, cursor) => client.request({ type: "fights", finished: true, mode, cursor })}
      >
        {(rows) => <FightList rows={rows} empty="No fight has ended yet." />}
      </Pages>
    </Record>
  );
}

export function HistoryScreen({ of = guest.value?.player }: { of?: string }) {
  const own = of === guest.value?.player;
  const signedIn = player.value;
  return (
    <Record title={own ? "Your history" : "A player's history"}>
      {of ? (
        <Pages
          key={String(Boolean(signedIn))}
          load={(client, cursor) =>
            (signedIn ?? client).request({ type: "history", player: of, cursor })
          }
        >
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
