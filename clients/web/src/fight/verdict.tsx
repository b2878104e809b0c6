import type { ComponentChildren } from "preact";
import { useQuery } from "../app/query.ts";
import { Icon } from "../art/icon.tsx";
import { SideName } from "../widgets/name.tsx";
import { classes, figure, ordinal, signed } from "../widgets/words.ts";
import type { FightEnded, Side } from "./scene.ts";
import { teamsOf, winnersOf } from "./teams.ts";

interface Props {
  sides: Side[];
  result: FightEnded;
}

export function Outcome({ sides, result }: Props) {
  const winners = winnersOf(result);
  if (result.reason === "aborted") return <>The fight was aborted, and does not count.</>;
  if (result.reason === "lost") return <>The fight is lost.</>;
  if (winners.length === 0) return <>The fight is a draw.</>;
  return (
    <>
      {winners.map((side, index) => [
        index > 0 && (index === winners.length - 1 ? " and " : ", "),
        <SideName key={side} scene={{ sides }} side={side} />,
      ])}{" "}
      {winners.length === 1 ? "wins" : "win"}
      {result.reason === "forfeit" ? " by forfeit." : "!"}
    </>
  );
}

/** How a fight ended for one of its sides, in a word. */
export function resultLabel({ sides, result }: Props, side: number): string {
  const placeOf = (one: number) => result.places[one] ?? 1;
  if (result.reason === "aborted") return "Aborted";
  if (winnersOf(result).includes(side)) return "Victory";
  if (result.reason === "draw" && placeOf(side) === 1) return "Draw";
  const teams = teamsOf(sides).map((team) => team.map((member) => member.side));
  const rivals = teams.filter((team) => !team.includes(side));
  const place = 1 + rivals.filter((team) => Math.min(...team.map(placeOf)) < placeOf(side)).length;
  return teams.length > 2 && place > 1 ? `${ordinal(place)} of ${teams.length}` : "Defeat";
}

export function Verdict({
  sides,
  result,
  mine,
  children,
}: Props & { mine?: number; children?: ComponentChildren }) {
  const victory = winnersOf(result).some((side) => mine === undefined || side === mine);
  return (
    <div class={classes("verdict", victory && "victory")} role="status">
      <strong>
        <Icon name={victory ? "crown" : "flag"} />{" "}
        {mine === undefined ? "Finished" : resultLabel({ sides, result }, mine)}
      </strong>
      <p>
        <Outcome sides={sides} result={result} />
      </p>
      {children}
    </div>
  );
}

export function RatingChange(props: { fight: string; result: FightEnded; side: number }) {
  const { fight, result, side } = props;
  const row = useQuery((client) => client.request({ type: "result", fight }), [fight]).data?.row;
  const [change, rating] = [row?.rating_changes?.[side], row?.ratings?.[side]];
  if (typeof change !== "number") return null;
  return (
    <p>
      Rating <b>{change ? signed(change) : "unchanged"}</b>
      {typeof rating === "number" && `, now ${figure(rating)}`}
      {change === 0 && <small>{whyUnchanged(result, side)}</small>}
    </p>
  );
}

function whyUnchanged({ absent, reason }: FightEnded, side: number): string | undefined {
  if (absent?.includes(side)) return "You were absent, so you gain nothing.";
  if (reason === "forfeit")
    return "A forfeit pays only if you have acted, and once a day for a rival.";
  return absent?.length ? "Nobody loses rating to an absent player." : undefined;
}
