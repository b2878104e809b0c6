import type { ComponentChildren } from "preact";
import { distinctName, fighterIn } from "../../fight/scene.ts";
import { Name, SideName, tintOf } from "../../widgets/name.tsx";
import { counted, figure, titled, total } from "../../widgets/words.ts";
import type { Cue, Line } from "../drawing.ts";
import { type Army, decimal, type Fraction } from "./apply.ts";
import { factorsOf } from "./factors.ts";
import { type Cast, type Catalog, lookOf, withRule } from "./spells.ts";

type Naming = (id: string) => ComponentChildren;

export function tell({ event, before }: Cue<Army>, catalog: Catalog): Line | undefined {
  const named: Naming = (id) => {
    return (
      <Name tint={tintOf(before, fighterIn(before.state, id).side)}>
        {distinctName(before, id)}
      </Name>
    );
  };
  switch (event.type) {
    case "attacked": {
      const [{ target, damage, killed }] = event.hits;
      const aside =
        event.because &&
        { silenced: ", silenced,", immune: ", whose spell would not bite," }[event.because];
      return {
        icon: "sword",
        words: (
          <>
            {named(event.fighter)}
            {aside} hits {named(target)} for <b>{figure(damage)}</b>
            {slaying(killed)}.
          </>
        ),
        factors: factorsOf(event),
      };
    }
    case "spell_cast":
      return {
        icon: lookOf(event.spell).icon,
        words: (
          <>
            {named(event.fighter)} casts <em>{titled(event.spell)}</em>
            {outcome(withRule(catalog, event), named)}.
          </>
        ),
        factors: factorsOf(withRule(catalog, event)),
      };
    case "initiative_set":
      return {
        icon: "clock",
        words: <>The order of battle is set, with {named(event.order[0] as string)} first.</>,
      };
    case "losses_counted": {
      const lost = total(Object.values(event.losses));
      const rows = [...Object.entries(event.losses), ["In all", lost] as const];
      return {
        icon: "skull",
        words: (
          <>
            <SideName scene={before} side={event.side} /> has lost <b>{counted(lost, "unit")}</b>.
          </>
        ),
        factors: rows.map(([name, count]) => [name, figure(count)]),
      };
    }
    default:
      return undefined;
  }
}

const slaying = (killed: number) => killed > 0 && `, slaying ${figure(killed)}`;
const inPercent = (exact: Fraction) => <b>{figure(Math.round(10 * decimal(exact)) / 10)}%</b>;

function outcome(cast: Cast, named: Naming): ComponentChildren {
  const [first] = cast.targets;
  const target = first && named(first);
  if ("hits" in cast) {
    const {
      length,
      0: { damage },
    } = cast.hits;
    return (
      <>
        {" "}
        on {target}
        {length > 1 && ` and ${length - 1} more`} for <b>{figure(damage)}</b>
        {length > 1 && " each"}
        {slaying(total(cast.hits.map(({ killed }) => killed)))}
      </>
    );
  }
  if (cast.kind === "heal")
    return target ? (
      <>
        , and {target} regains <b>{figure(cast.restored)}</b>
      </>
    ) : (
      ", but nobody is wounded"
    );
  if (cast.kind === "necromancy")
    return (
      <>
        , and raises <b>{counted(cast.raised, "skeleton archer")}</b>
      </>
    );
  const percent = inPercent(cast.percent);
  if (cast.kind === "howl" && decimal(cast.howl) > decimal(cast.percent))
    return (
      <>
        {" "}
        of {percent}, but only the strongest counts: {target} stays {inPercent(cast.howl)} weaker
      </>
    );
  return {
    inner_fire: (
      <>
        : {target} strikes {percent} harder
      </>
    ),
    berserker: <>: its army gains {percent} initiative</>,
    roots: <>: the enemy loses {percent} initiative</>,
    howl: (
      <>
        : {target} is {percent} weaker
      </>
    ),
    silence:
      "silenced" in cast && cast.silenced ? (
        <>, and {target} is silenced</>
      ) : (
        <> on {target}, in vain</>
      ),
  }[cast.kind];
}
