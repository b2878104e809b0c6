import type { wire } from "@fracas/client";
import { guest } from "../app/guest.ts";
import { links } from "../app/route.ts";
import { modes, titleOf } from "../app/viewer.ts";
import { Icon } from "../art/icon.tsx";
import type { FightEnded } from "../fight/scene.ts";
import { teamsOf, winnersOf } from "../fight/teams.ts";
import { Outcome, resultLabel } from "../fight/verdict.tsx";
import { drawingFor } from "../modes/index.ts";
import { Name } from "../widgets/name.tsx";
import { Empty } from "../widgets/states.tsx";
import { ago, classes, counted, figure, signed } from "../widgets/words.ts";

export function FightList({
  rows,
  empty,
}: {
  rows: (wire.FightRow | wire.HistoryRow)[];
  empty: string;
}) {
  if (rows.length === 0) return <Empty icon="sword">{empty}</Empty>;
  return (
    <div class="rows">
      {rows.map((row) => (
        <FightRow key={row.fight} row={row} />
      ))}
    </div>
  );
}

function FightRow({ row }: { row: wire.FightRow | wire.HistoryRow }) {
  const { Poster } = drawingFor(row.mode);
  const { sides, ended_ms } = row;
  const result = ended_ms === null ? undefined : (row as unknown as FightEnded);
  const facts = [
    titleOf(row.mode),
    row.rated && "rated",
    row.private && "private",
    row.parked && "parked",
    ago(ended_ms ?? row.started_ms),
  ];
  return (
    <a class="row" href={links.fight(row.fight)}>
      <span class="poster">
        <Poster />
      </span>
      <span class="what">
        <span class="who">
          {sides.length === 2 && teamsOf(sides).length === 2 ? (
            sides.map(({ side, name }) => [
              side === 1 && <small key="versus">vs</small>,
              row.winner === side && <Icon key="won" name="crown" label="Winner" />,
              <Name key={side}>{name}</Name>,
            ])
          ) : result ? (
            <Outcome sides={sides} result={result} />
          ) : (
            <b>{counted(sides.length, "player")}</b>
          )}
        </span>
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </span>
      {"side" in row && result ? (
        <b class={classes("result", winnersOf(result).includes(row.side) && "won")}>
          {resultLabel({ sides, result }, row.side)} {row.voided && <small>voided</small>}
          {row.rating_change !== null && <small>{signed(row.rating_change)}</small>}
        </b>
      ) : (
        <small class="trailing">
          <Icon name={result ? "play" : "eye"} label={result ? "Replay" : "Watching"} />{" "}
          {!result && figure(row.audience)}
        </small>
      )}
    </a>
  );
}

/** A provisional row shows its rank only where the ranks are among `everyone`. */
export function Standings({ rows, everyone }: { rows: wire.LeaderboardRow[]; everyone?: boolean }) {
  if (rows.length === 0)
    return (
      <Empty icon="crown">No one is ranked yet. Find an opponent to play a rated fight.</Empty>
    );
  return (
    <div class="rows">
      {rows.map(({ rank, player, name, rating, fights, provisional }) => (
        <a key={player} class="row" href={links.history(player)}>
          <span class={classes("rank", !provisional && rank <= 3 && `medal-${rank}`)}>
            {provisional && !everyone ? "–" : rank}
          </span>
          <span class="what">
            <span class="who">
              <Name>{name}</Name> {player === guest.value?.player && <span class="tag">You</span>}
            </span>
            {provisional && <small>Provisional</small>}
          </span>
          <small>{counted(fights, "fight")}</small>
          <b>{figure(rating)}</b>
        </a>
      ))}
    </div>
  );
}

interface TabsProps {
  mode?: string;
  /** Adds a tab for no mode in particular. */
  all?: boolean;
  onPick(mode?: string): void;
}

export function ModeTabs({ mode, all, onPick }: TabsProps) {
  const tabs = [...(all ? [{ mode: undefined, title: "All" }] : []), ...modes.value];
  return (
    <div class="tabs">
      {tabs.map((tab) => (
        <button
          key={tab.title}
          type="button"
          aria-pressed={tab.mode === mode}
          onClick={() => onPick(tab.mode)}
        >
          {tab.title}
        </button>
      ))}
    </div>
  );
}
