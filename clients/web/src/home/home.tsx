import type { wire } from "@fracas/client";
import { useKept } from "../app/memory.ts";
import { useQuery } from "../app/query.ts";
import { links } from "../app/route.ts";
import { modes, titleOf } from "../app/viewer.ts";
import { drawingFor } from "../modes/index.ts";
import { HomeTournaments } from "../tournament/list.tsx";
import { Countdown } from "../widgets/lobby.tsx";
import { Empty, QueryResult } from "../widgets/states.tsx";
import { counted } from "../widgets/words.ts";
import { Featured } from "./featured.tsx";
import { topOf } from "./leaderboard.tsx";
import { FightList, ModeTabs, Standings } from "./lists.tsx";

const OFTEN_MS = 2000;
const SELDOM_MS = 10_000;
const ROWS = 6;

const peopleFirst = (rows: wire.FightRow[]) =>
  rows.toSorted(
    (one, other) => +one.sides.every((side) => side.bot) - +other.sides.every((side) => side.bot),
  );

export function Home() {
  // Asked mode by mode, so that a busy one cannot crowd the others out.
  const live = useQuery(
    async (client) => {
      const pages = await Promise.all(
        modes.value.map(({ mode }) => client.request({ type: "fights", mode, limit: ROWS })),
      );
      return peopleFirst(
        pages
          .flatMap(({ rows }) => rows)
          .toSorted((one, other) => other.started_ms - one.started_ms),
      );
    },
    [],
    OFTEN_MS,
  );
  const replays = useQuery(
    (client) => client.request({ type: "fights", finished: true, limit: ROWS }),
    [],
    SELDOM_MS,
  );
  return (
    <div class="home">
      <section class="tagline">
        <h1>
          Pick a fight. <span>Or watch one.</span>
        </h1>
        <p>
          Turn-based combat, live. Every move is saved before you see it, so you can reload, lose
          your signal, and carry on.
        </p>
      </section>
      <Featured live={live.data} />
      <section class="modes" aria-label="Modes">
        {modes.value.map((row) => (
          <ModeCard
            key={row.mode}
            row={row}
            live={live.data?.find(({ mode }) => mode === row.mode)}
          />
        ))}
      </section>
      <HomeTournaments />
      <div class="boards">
        <section class="panel">
          <header>
            <h2>Live now</h2> <a href={links.live()}>All live fights</a>
          </header>
          <QueryResult query={live}>
            {(rows) => (
              <FightList rows={rows.slice(0, ROWS)} empty="Nobody is fighting. Start something!" />
            )}
          </QueryResult>
        </section>
        <section class="panel">
          <header>
            <h2>Recent replays</h2> <a href={links.replays()}>All replays</a>
          </header>
          <QueryResult query={replays}>
            {({ rows }) => <FightList rows={rows} empty="No fight has ended yet." />}
          </QueryResult>
        </section>
        <div class="stack">
          <Lobbies />
          <Leaders />
        </div>
      </div>
      <footer>
        <a href="licences.txt">Licences</a>
      </footer>
    </div>
  );
}

function ModeCard({
  row: { mode, title, summary },
  live,
}: {
  row: wire.ModeRow;
  live?: wire.FightRow;
}) {
  const { Poster } = drawingFor(mode);
  return (
    <article class="panel mode">
      <div class="poster">
        <Poster />
      </div>
      <h2>{title}</h2>
      <p>{summary}</p>
      <div class="actions">
        <a class="button primary" href={links.play(mode)} aria-label={`Play ${title}`}>
          Play
        </a>
        {live && (
          <a class="button" href={links.fight(live.fight)} aria-label={`Watch ${title}`}>
            Watch
          </a>
        )}
      </div>
    </article>
  );
}

function Lobbies() {
  const query = useQuery((client) => client.request({ type: "lobbies" }), [], OFTEN_MS);
  return (
    <section class="panel">
      <header>
        <h2>Lobbies</h2>
      </header>
      <QueryResult query={query}>
        {({ lobbies }) =>
          lobbies.length === 0 ? (
            <Empty icon="people">Nobody is waiting. Bots are always ready.</Empty>
          ) : (
            <div class="rows">
              {lobbies.slice(0, ROWS).map((lobby, index) => (
                <a
                  key={`${lobby.mode} ${lobby.tier} ${index}`}
                  class="row"
                  href={links.play(lobby.mode)}
                >
                  <span class="what">
                    <b>{titleOf(lobby.mode)}</b>
                    <small>
                      {counted(lobby.waiting, "player")}, tier {lobby.tier}
                    </small>
                  </span>
                  <Countdown lobby={lobby} />
                </a>
              ))}
            </div>
          )
        }
      </QueryResult>
    </section>
  );
}

function Leaders() {
  const [mode, setMode] = useKept("leaders", modes.value[0]?.mode ?? "");
  const query = useQuery((client) => topOf(client, { mode }, 5), [mode], SELDOM_MS);
  return (
    <section class="panel">
      <header>
        <h2>Leaderboard</h2> <a href={links.leaderboard(mode)}>All ranks</a>
      </header>
      <ModeTabs mode={mode} onPick={(picked) => setMode(picked ?? mode)} />
      <QueryResult query={query}>{({ rows }) => <Standings rows={rows} />}</QueryResult>
    </section>
  );
}
