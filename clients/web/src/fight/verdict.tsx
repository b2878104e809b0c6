import { Icon } from "../art/icon.tsx";
import { SideName } from "../widgets/name.tsx";
import { classes, ordinal } from "../widgets/words.ts";
import type { FightEnded, Side } from "./scene.ts";

interface Props {
  sides: Side[];
  result: Pick<FightEnded, "reason" | "winner">;
}

export function Outcome({ sides, result: { reason, winner } }: Props) {
  if (reason === "aborted") return <>The fight was aborted, and does not count.</>;
  if (winner === null) return <>The fight is a draw.</>;
  return (
    <>
      <SideName scene={{ sides }} side={winner} /> wins{reason === "forfeit" ? " by forfeit." : "!"}
    </>
  );
}

/** How a fight ended for one of its sides, in a word. */
export function resultLabel(
  { reason, winner, places }: Pick<FightEnded, "reason" | "winner" | "places">,
  side: number,
): string {
  const place = places[side] ?? 1;
  if (reason === "aborted") return "Aborted";
  if (winner === side) return "Victory";
  if (place === 1) return "Draw";
  return places.length > 2 ? `${ordinal(place)} of ${places.length}` : "Defeat";
}

/** The ribbon across the stage of a fight that is over. */
export function Verdict({
  sides,
  result,
  mine,
}: {
  sides: Side[];
  result: FightEnded;
  mine?: number;
}) {
  const victory = result.winner !== null && (mine === undefined || mine === result.winner);
  return (
    <div class={classes("verdict", victory && "victory")} role="status">
      <strong>
        <Icon name={victory ? "crown" : "flag"} />{" "}
        {mine === undefined ? "Finished" : resultLabel(result, mine)}
      </strong>
      <p>
        <Outcome sides={sides} result={result} />
      </p>
    </div>
  );
}
