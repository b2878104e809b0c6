import { distinctName, fighterIn } from "../../fight/scene.ts";
import { Name, tintOf } from "../../widgets/name.tsx";
import { counted, figure, times, titled } from "../../widgets/words.ts";
import type { Cue, Line } from "../drawing.ts";
import type { Arena, Attacked, Hero } from "./apply.ts";
import { buffLook, buffsIn, elementLook } from "./rules.ts";

const CAUSES = {
  steals: "by stealing it",
  returns: "to returned damage",
  per_turn: "from its buffs",
};

export function tell({ event, before }: Cue<Arena>, catalog: Arena["catalog"]): Line | undefined {
  const hero = (id: string) => fighterIn(before.state, id);
  const named = (id: string) => (
    <Name tint={tintOf(before, hero(id).side)}>{distinctName(before, id)}</Name>
  );
  switch (event.type) {
    case "attacked":
      return {
        icon: elementLook(hero(event.fighter).counts_as).icon ?? "sword",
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
        factors: factorsOf(event, hero(event.fighter), hero(event.target), catalog),
      };
    case "skill_cast":
      return {
        icon: buffLook(event.buff).icon ?? "flask",
        words: (
          <>
            {named(event.fighter)} casts <b>{titled(event.buff)}</b> on{" "}
            {event.target === event.fighter ? "itself" : named(event.target)}
            {event.turns ? ` for ${counted(event.turns, "turn")}.` : ", who has it already."}
          </>
        ),
      };
    case "lp_changed":
      return {
        icon: "heart",
        words: (
          <>
            {named(event.fighter)} {event.change > 0 ? "gains" : "loses"}{" "}
            <b>{figure(Math.abs(event.change))}</b> life {CAUSES[event.cause]}.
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

function factorsOf(
  blow: Attacked,
  attacker: Hero,
  target: Hero,
  catalog: Arena["catalog"],
): Line["factors"] {
  const labels: Record<string, string> = {
    critical: `Critical, with lethality ${figure(attacker.leth)}`,
    defense: `Target's defense of ${figure(target.defense)}`,
    defense_and_buff: `Target's defense of ${figure(target.defense)}, and Defense`,
    advantage: `${titled(attacker.counts_as)} beats ${target.counts_as}`,
    disadvantage: `${titled(attacker.counts_as)} fears ${target.counts_as}`,
  };
  const ofBuff = (factor: string) => {
    const buff = factor.replace(/_(buff|taken)$/, "");
    const dealt =
      factor.endsWith("_buff") && (buffsIn(catalog)[buff]?.dealt_percent ?? 100) !== 100;
    return `${dealt ? "Attacker" : "Target"} has ${titled(buff)}`;
  };
  return [
    ["Power", figure(attacker.pow)],
    ...Object.entries(blow.factors).map(([name, [over, under]]): [string, string] => [
      labels[name] ?? ofBuff(name),
      times(over / under),
    ]),
    ["Damage, rounded down", figure(blow.damage)],
  ];
}
