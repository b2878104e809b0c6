/** One tournament, kept up to date: its bracket and standings, or the form for entering it. */

import type { wire } from "@fracas/client";
import { useEffect } from "preact/hooks";
import { guest } from "../app/guest.ts";
import { recall, remember } from "../app/memory.ts";
import { useQuery } from "../app/query.ts";
import { links } from "../app/route.ts";
import { Icon } from "../art/icon.tsx";
import { Name } from "../widgets/name.tsx";
import { Share } from "../widgets/share.tsx";
import { Empty, Failed, Loading } from "../widgets/states.tsx";
import { classes, figure } from "../widgets/words.ts";
import { Bracket } from "./bracket.tsx";
import { EntryForm, OwnPart } from "./entry.tsx";
import { factsOf, StateTag } from "./list.tsx";

/** A large tournament costs the server more to describe, and has more people asking. */
const everyMs = (latest?: wire.Tournament) => 1000 * Math.max(2, (latest?.players ?? 0) / 16);

export function TournamentScreen({ id, entering }: { id: string; entering: boolean }) {
  const { data, error } = useQuery(
    (client) => client.request({ type: "tournament", tournament: id }),
    [id],
    everyMs,
  );
  useEffect(() => remember("tournament", id), [id]);
  if (error) return <Failed title="This tournament cannot be shown" error={error} />;
  if (!data) return <Loading>Fetching the tournament</Loading>;
  return (
    <div class="tournament">
      <header>
        <h1>
          <bdi>{data.name}</bdi>
        </h1>
        <StateTag state={data.state} />
        <Share link={links.tournament(id)} />
        <small>{factsOf(data) + (data.rated ? " · rated" : "")}</small>
      </header>
      {entering && data.state === "open" ? (
        <EntryForm tournament={data} />
      ) : (
        <>
          <OwnPart tournament={data} />
          <div class="tables">
            {data.rounds.length > 0 && <Bracket tournament={data} />}
            <Standings tournament={data} />
          </div>
        </>
      )}
    </div>
  );
}

/** On a fight of the tournament that was last looked at. */
export function BackToTournament({ fight }: { fight: string }) {
  const tournament = recall<string>("tournament");
  const { data } = useQuery(
    async (client) => (tournament ? client.request({ type: "tournament", tournament }) : undefined),
    [fight],
  );
  if (!data?.rounds.flat().some(({ fights }) => fights.includes(fight))) return null;
  return (
    <a class="button small" href={links.tournament(data.tournament)}>
      <Icon name="crown" /> Bracket
    </a>
  );
}

function Standings({ tournament: { state, format, standings } }: { tournament: wire.Tournament }) {
  const started = state !== "open";
  const scored = started && format === "swiss";
  return (
    <section class="panel">
      <h2>{started ? "Standings" : "Entered"}</h2>
      {standings.length === 0 && <Empty icon="people">Nobody has entered.</Empty>}
      <div class="rows">
        {standings.map((row) => (
          <a key={row.seed} class="row" href={row.player ? links.history(row.player) : undefined}>
            {started && (
              <span class={classes("rank", state === "ended" && `medal-${row.place}`)}>
                {row.place}
              </span>
            )}
            <span class="what">
              <span class="who">
                <Name>{row.name}</Name>
                {row.player && row.player === guest.value?.player && <span class="tag">You</span>}
              </span>
              {scored && (
                <small>
                  Buchholz {figure(row.buchholz)} · SB {figure(row.sonneborn_berger)}
                </small>
              )}
            </span>
            {row.out && state === "running" && <small>Out</small>}
            {scored && <b>{figure(row.points)}</b>}
          </a>
        ))}
      </div>
    </section>
  );
}
