import { fighterIn } from "../../fight/scene.ts";
import { Name } from "../../widgets/name.tsx";
import { counted, figure, spaced, times, titled } from "../../widgets/words.ts";
import type { Cue, Line } from "../drawing.ts";
import { type Breakdown, itemIn, type Royale } from "./apply.ts";
import { living, occupant } from "./field.ts";
import { EFFECTS, effectInWords, nameOf, signOf } from "./words.ts";

export function tell({ event, before, after }: Cue<Royale>): Line | undefined {
  if (!("fighter" in event)) return undefined;
  const named = (id: string) => <Name>{nameOf(after, id)}</Name>;
  const other = (id: string) => (id === event.fighter ? "itself" : named(id));
  const who = named(event.fighter);
  switch (event.type) {
    case "moved":
      return {
        icon: "boot",
        words: (
          <>
            {who} walks {counted(event.path.length, "cell")}.
          </>
        ),
      };
    case "equipped":
      return {
        icon: "swap",
        words: (
          <>
            {who} draws the {spaced(event.weapon)}.
          </>
        ),
      };
    case "used": {
      const target = occupant(before.state, event.at);
      return {
        icon: signOf(itemIn(before.state, event.item)).icon,
        words: (
          <>
            {who} uses <b>{titled(event.item)}</b> on {target ? other(target.id) : "an empty cell"}
            {event.critical ? (
              <>
                , a <em>critical</em>!
              </>
            ) : (
              "."
            )}
          </>
        ),
      };
    }
    case "hurt": {
      const lost = <b>{figure(event.amount)}</b>;
      const hit = (
        <>
          {named(event.by)} hits {event.by === event.fighter ? "itself" : who} for {lost}.
        </>
      );
      const words = {
        damage: hit,
        life_damage: hit,
        poison: (
          <>
            {who} loses {lost} to poison from {other(event.by)}.
          </>
        ),
        nova: (
          <>
            {who} loses {lost} maximum life to {other(event.by)}.
          </>
        ),
        damage_return: (
          <>
            {named(event.by)} returns {lost} to {who}.
          </>
        ),
      }[event.cause];
      const result =
        event.cause === "nova"
          ? "Maximum life lost, up to what was missing"
          : event.life === 0
            ? "Damage, up to the life left"
            : "Damage, rounded";
      return {
        icon: event.cause === "damage" ? "sword" : EFFECTS[event.cause].icon,
        words,
        factors: factorsOf(event, result, event.amount),
      };
    }
    case "healed":
      return {
        icon: "heart",
        words: (
          <>
            {who} {event.cause === "heal" ? "regains" : "steals"} <b>{figure(event.amount)}</b>{" "}
            life.
          </>
        ),
        factors: factorsOf(event, "Life regained, up to the maximum", event.amount),
      };
    case "effect_gained": {
      const { effect } = event;
      return {
        icon: EFFECTS[effect.type].icon,
        words: (
          <>
            {who} gets <b>{effectInWords(effect)}</b> until round {effect.until}.
          </>
        ),
        factors: factorsOf(event, "Value, rounded", effect.value),
      };
    }
    case "effect_cut":
    case "effect_ended": {
      const effect = fighterIn(before.state, event.fighter).effects.find(
        ({ id }) => id === event.effect_id,
      );
      const item = titled(String(effect?.item));
      return event.type === "effect_cut"
        ? {
            icon: "wind",
            words: (
              <>
                {item} on {who} is cut to <b>{figure(event.value)}</b>.
              </>
            ),
          }
        : {
            icon: "clock",
            words: (
              <>
                {item} wears off {who}.
              </>
            ),
          };
    }
    case "power_gained": {
      const gain = <em>{figure(event.amount)} power</em>;
      if (event.reason === "kill")
        return {
          icon: "bolt",
          words: (
            <>
              {who} gains {gain}, and has {figure(event.power)}.
            </>
          ),
        };
      // Everybody gains the same at the end of a round, so the first one's line tells it for all.
      const first = living(before.state).find(({ side }) => side !== null);
      return event.fighter === first?.id
        ? { icon: "bolt", words: <>Everyone still fighting gains {gain}.</> }
        : undefined;
    }
    case "summoned":
      return {
        icon: "leaf",
        words: (
          <>
            {who} comes up, with {figure(event.sheet.life)} life.
          </>
        ),
      };
    default:
      return undefined;
  }
}

function factorsOf(
  { value, factors, blocked }: Breakdown,
  result: string,
  amount: number,
): Line["factors"] {
  if (value === undefined || !factors) return undefined;
  const rows: [string, string][] = Object.entries(factors).map(([name, percent]) => [
    labelOf(name, percent),
    times(percent / 100),
  ]);
  if (blocked) rows.push(["Target's absolute shield", `− ${figure(blocked)}`]);
  return [["Rolled", figure(value)], ...rows, [result, figure(amount)]];
}

function labelOf(factor: string, percent: number): string {
  switch (factor) {
    case "critical":
      return "Critical";
    case "area":
      return "Away from the centre";
    case "life":
      return `Caster's life of ${figure(percent)}`;
    case "relative_shield":
      return `Target's shield of ${figure(100 - percent)}%`;
    default:
      return `${titled(factor)} of ${figure(percent - 100)}`;
  }
}
