import { Icon } from "../../art/icon.tsx";
import { Legend, type Meaning } from "../../widgets/legend.tsx";
import { titled } from "../../widgets/words.ts";
import { type Catalog, effectOf, lookOf } from "./spells.ts";

const MARKS: Meaning[] = [
  [<Icon name="shield" />, "Immune:", "Enemy spells pass over it"],
  [
    <span class="silenced">
      <Icon name="mute" />
    </span>,
    "Silenced:",
    "Casts no more",
  ],
  [<small>−%</small>, "Weakened:", "Strength lost to the strongest howl"],
];

/** The spells of some platoons, and the marks that a platoon can bear. */
export function Spells(props: { platoons: { spell: string | null }[]; catalog: Catalog }) {
  const spells = [...new Set(props.platoons.flatMap(({ spell }) => spell ?? []))].map(
    (spell): Meaning => [
      <span style={{ color: lookOf(spell).colour }}>
        <Icon name={lookOf(spell).icon} />
      </span>,
      `${titled(spell)}:`,
      effectOf(props.catalog, spell),
    ],
  );
  return <Legend title="Spells and marks" meanings={[...spells, ...MARKS]} />;
}
