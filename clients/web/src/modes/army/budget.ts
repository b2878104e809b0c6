import { figure, total } from "../../widgets/words.ts";
import type { Army, Unit } from "./apply.ts";

type Catalog = Army["catalog"];
type Loadout = Army["loadout"];

export const MAX_COUNT = 10_000_000;

export const unitIn = ({ units }: Catalog, name: string) =>
  units.find((unit) => unit.name === name) as Unit;

const troopsCost = (catalog: Catalog, { platoons }: Loadout) =>
  total(platoons.map(({ unit, count }) => count * unitIn(catalog, unit).price));

/** What is left of the budget, which is negative for an army that costs too much. */
export function unspent(catalog: Catalog, loadout: Loadout): number {
  return (
    catalog.budget - loadout.magic_level * catalog.magic_level_price - troopsCost(catalog, loadout)
  );
}

export const wholeCount = (count: number) => Math.max(1, Math.min(MAX_COUNT, Math.floor(count)));

/** The platoons, all grown or shrunk alike to what the budget allows. */
export function fitted(catalog: Catalog, loadout: Loadout): Loadout["platoons"] {
  let funds = unspent(catalog, { ...loadout, platoons: [] });
  let fullCost = troopsCost(catalog, loadout);
  const counts = new Map<string, number>();
  // The dearest go first, so that the cheap ones make up for their rounding.
  for (const { unit, count } of loadout.platoons.toSorted(
    (one, other) => unitIn(catalog, other.unit).price - unitIn(catalog, one.unit).price,
  )) {
    const { price } = unitIn(catalog, unit);
    const bought = wholeCount((count * funds) / fullCost);
    counts.set(unit, bought);
    funds -= bought * price;
    fullCost -= count * price;
  }
  return loadout.platoons.map((levy) => ({ ...levy, count: counts.get(levy.unit) ?? levy.count }));
}

/** A ready army under the catalogue's own names, which its file may give in any case and spacing. */
export function readyArmy(
  catalog: Catalog,
  { name, magic_level, platoons }: Catalog["armies"][number],
): Loadout {
  const folded = (text: string) => text.trim().toLowerCase().replace(/\s+/g, "_");
  const levies = platoons.map((levy) => {
    const { name: unit, spells } = catalog.units.find(
      (one) => folded(one.name) === folded(levy.unit),
    ) as Unit;
    return {
      unit,
      count: levy.count,
      spell: spells.find((spell) => !levy.spell || spell === folded(levy.spell)) ?? null,
    };
  });
  return { army: name, magic_level, platoons: levies };
}

export function objection({ loadout }: { loadout: Loadout }, catalog: Catalog): string | undefined {
  if (loadout.platoons.length === 0) return "Recruit at least one platoon.";
  const left = unspent(catalog, loadout);
  return left < 0 ? `This army is ${figure(-left)} over the budget.` : undefined;
}
