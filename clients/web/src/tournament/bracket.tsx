/** A tournament's rounds side by side, with a link to each fight. */

import type { wire } from "@fracas/client";
import { useEffect, useRef } from "preact/hooks";
import { guest } from "../app/guest.ts";
import { links } from "../app/route.ts";
import { Icon } from "../art/icon.tsx";
import { Name } from "../widgets/name.tsx";
import { classes } from "../widgets/words.ts";

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];
const VERDICTS = { won: "", draw: "Draw", bye: "Bye", no_show: "No-show", seed: "Higher seed" };

type Seeds = Map<number, wire.StandingRow>;

export function Bracket({ tournament }: { tournament: wire.Tournament }) {
  const { format, rounds, planned_rounds, standings } = tournament;
  const knockout = format === "knockout";
  const seeds = new Map(standings.map((row) => [row.seed, row]));
  const scroller = useRef<HTMLElement>(null);
  useEffect(() => {
    const latest = scroller.current?.children[rounds.length - 1] as HTMLElement | undefined;
    scroller.current?.scrollTo({ left: latest?.offsetLeft });
  }, [rounds.length]);
  const shown = knockout ? withRoundsToCome(rounds, planned_rounds) : rounds;
  return (
    <section ref={scroller} class={classes("bracket", format)} aria-label="Rounds" tabIndex={0}>
      {shown.map((matches, round) => (
        <div key={round} class="round">
          <h2>{(knockout && LAST_ROUNDS[planned_rounds - round - 1]) || `Round ${round + 1}`}</h2>
          <ol>
            {matches.map((match, slot) => (
              <li key={slot}>
                <Match match={match} seeds={seeds} begun={round < rounds.length} />
              </li>
            ))}
          </ol>
        </div>
      ))}
    </section>
  );
}

/** Each winner is shown at once in the match that it will play next. */
function withRoundsToCome(rounds: wire.Match[][], planned: number): wire.Match[][] {
  const last = rounds.at(-1);
  if (!last || rounds.length >= planned) return rounds;
  const next = Array.from({ length: last.length / 2 }, (_, slot) => ({
    seeds: last.slice(2 * slot, 2 * slot + 2).flatMap(({ winner }) => winner ?? []),
    fights: [],
    verdict: null,
    winner: null,
    absent: [],
  }));
  return withRoundsToCome([...rounds, next], planned);
}

function Match({ match, seeds, begun }: { match: wire.Match; seeds: Seeds; begun: boolean }) {
  const { fights, verdict, winner } = match;
  const players = [0, 1].map((side) => seeds.get(match.seeds[side] ?? 0));
  const own = players.some((row) => row?.player && row.player === guest.value?.player);
  const names = players.map((row) => row?.name).join(" against ");
  return (
    <div class={classes("match", own && "own")}>
      {players.map((row, side) => (
        <p
          key={side}
          class={classes(verdict && verdict !== "draw" && row?.seed !== winner && "lost")}
        >
          <small>{row?.seed}</small> {row ? <Name>{row.name}</Name> : <small>–</small>}
          {row && row.seed === winner && <Icon name="crown" label="Winner" />}
        </p>
      ))}
      <footer>
        <small>
          {verdict ? VERDICTS[verdict] : begun && fights.length === 0 && "About to start"}
        </small>
        {fights.map((fight, number) => {
          const last = number === fights.length - 1;
          const label = last ? (verdict ? "Replay" : "Watch") : `#${number + 1}`;
          return (
            <a
              key={fight}
              class={classes(label === "Watch" && "tag live")}
              href={links.fight(fight)}
              aria-label={`${label} ${names}`}
            >
              {label}
            </a>
          );
        })}
      </footer>
    </div>
  );
}
