import { fighterIn } from "../../fight/scene.ts";
import { Name, tintOf } from "../../widgets/name.tsx";
import { counted, figure, spaced, times, titled } from "../../widgets/words.ts";
import type { Cue, Line } from "../drawing.ts";
import type { Arena, Attacked, Hero } from "./apply.ts";
import { BUFFS } from "./art.tsx";

export function tell({ event, before }: Cue<Arena>): Line | undefined {
  const hero = (id: string) => fighterIn(before.state, id);
  const named = (id: string) => <Name tint={tintOf(before, hero(id).side)}>{hero(id).name}</Name>;
  switch (event.type) {
    case "attacked":
      return {
        icon: hero(event.fighter).counts_as,
        words: (
          <>
            {named(event.fighter)} hits {named(event.target)} for <b>{figure(event.damage)}</b>
            {event.factors.critical ? (
              <>
                , a <em>critical</em>!
              </>
            ) : (
              "."
            )}
          </>
        ),
        factors: factorsOf(event, hero(event.fighter), hero(event.target)),
      };
    case "skill_cast":
      return {
        icon: BUFFS[event.buff].icon,
        words: (
          <>
            {named(event.fighter)} casts <b>{titled(event.buff)}</b> on{" "}
            {event.target === event.fighter ? "itself" : named(event.target)}
            {event.turns ? ` for ${counted(event.turns, "turn")}.` : ", who has it already."}
          </>
        ),
      };
    case "buff_ended":
      return {
        icon: "clock",
        words: (
          <>
            {titled(event.buff)} wears off {named(event.fighter)}.
          </>
        ),
      };
    default:
      return undefined;
  }
}

function factorsOf(blow: Attacked, attacker: Hero, target: Hero): Line["factors"] {
  const labels: Record<string, string> = {
    critical: `Critical, with lethality ${figure(attacker.leth)}`,
    attack_buff: "Attacker has Attack",
    holy_buff: "Attacker has Holy",
    defense: `Target's defense of ${figure(target.defense)}`,
    defense_buff: "Target has Defense",
    defense_and_buff: `Target's defense of ${figure(target.defense)}, and Defense`,
    advantage: `${titled(attacker.counts_as)} beats ${target.counts_as}`,
    disadvantage: `${titled(attacker.counts_as)} fears ${target.counts_as}`,
  };
  return [
    ["Power", figure(attacker.pow)],
    ...Object.entries(blow.factors).map(([name, [over, under]]): [string, string] => [
      labels[name] ?? spaced(name),
      times(over / under),
    ]),
    ["Damage, rounded down", figure(blow.damage)],
  ];
}
