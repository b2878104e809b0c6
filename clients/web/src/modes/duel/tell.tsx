import { distinctName, fighterIn } from "../../fight/scene.ts";
import { Name, tintOf } from "../../widgets/name.tsx";
import { figure, spaced, times } from "../../widgets/words.ts";
import type { Cue, Line } from "../drawing.ts";
import { type Duel, quotient, type Ratio } from "./apply.ts";
import { MOVE_ICONS } from "./art.tsx";

const DIVISORS = new Set(["resistance", "resistance_modifier", "level"]);

export function tell({ event, before }: Cue<Duel>): Line | undefined {
  const named = (id: string) => {
    const { side } = fighterIn(before.state, id);
    return <Name tint={tintOf(before, side)}>{distinctName(before, id)}</Name>;
  };
  switch (event.type) {
    case "revealed":
      return {
        icon: "eye",
        words: (
          <>
            Both have chosen. {named(event.order[0])} {event.tied ? "wins the toss" : "is faster"}.
          </>
        ),
      };
    case "attacked": {
      const labels = {
        stat: `Attacker's ${event.stat}`,
        modifier: "Its modifier",
        resistance: `Target's ${event.resisted_by}, which resists ${event.stat}`,
        resistance_modifier: "Its modifier",
      };
      return {
        icon: MOVE_ICONS[event.stat],
        words: (
          <>
            {named(event.fighter)} hits {named(event.target)} with {event.move} for{" "}
            <b>{figure(event.damage)}</b>.
          </>
        ),
        factors: [...rows(event.factors, labels), ["Damage, rounded down", figure(event.damage)]],
      };
    }
    case "healed":
      return {
        icon: "heart",
        words: (
          <>
            {named(event.fighter)} regains <b>{figure(event.heal)}</b> with {event.move}.
          </>
        ),
        factors: [
          ...rows(event.factors, { highest_stat: "Highest stat", level: "Level" }),
          ["Regained, up to its vitality", figure(event.heal)],
        ],
      };
    case "modified":
      return {
        icon: event.target === event.fighter ? "up" : "down",
        words: (
          <>
            {named(event.fighter)} uses {event.move}: the {event.stat} of {named(event.target)} is
            now <b>{times(quotient(event.modifier))}</b>
            {event.clamped ? ", its limit." : "."}
          </>
        ),
      };
    default:
      return undefined;
  }
}

function rows(factors: Record<string, Ratio>, labels: Record<string, string>): [string, string][] {
  return Object.entries(factors).map(([name, ratio]) => {
    if (name === "strength") return ["The move's strength", figure(quotient(ratio))];
    return [
      labels[name] ?? spaced(name),
      DIVISORS.has(name) ? `÷ ${figure(1 / quotient(ratio))}` : times(quotient(ratio)),
    ];
  });
}
