import { Icon } from "../../art/icon.tsx";
import { Name } from "../../widgets/name.tsx";
import { figure } from "../../widgets/words.ts";
import type { PickerProps } from "../drawing.ts";
import type { Army } from "./apply.ts";
import { SpellChip, UnitFigure } from "./art.tsx";
import { readyArmy } from "./budget.ts";
import { Composer } from "./composer.tsx";
import { Spells } from "./legend.tsx";

export function Picker({ catalog, entry: { loadout }, onChange }: PickerProps<Army>) {
  const armies = catalog.armies.map((army) => readyArmy(catalog, army));
  return (
    <>
      <fieldset class="roster ready">
        <legend>Pick a ready army</legend>
        {armies.map((ready) => (
          <button
            key={ready.army}
            type="button"
            class="option-card"
            aria-pressed={ready.army === loadout.army}
            onClick={() => onChange({ loadout: ready })}
          >
            {ready.army === loadout.army && (
              <span class="picked">
                <Icon name="check" />
              </span>
            )}
            <span class="unit-preview">
              {ready.platoons.slice(-3).map(({ unit }) => (
                <UnitFigure key={unit} name={unit} />
              ))}
            </span>
            <b>
              <Name>{ready.army ?? ""}</Name>
            </b>
            <span class="facts">
              {ready.platoons.map(({ unit, count }) => (
                <span key={unit}>
                  {unit} <b>{figure(count)}</b>
                </span>
              ))}
            </span>
            <span class="chips">
              {ready.platoons.map(
                ({ unit, spell }) => spell && <SpellChip key={unit} spell={spell} />,
              )}
            </span>
          </button>
        ))}
      </fieldset>
      <Spells platoons={armies.flatMap(({ platoons }) => platoons)} catalog={catalog} />
      <Composer
        catalog={catalog}
        loadout={loadout}
        onChange={(changes) => onChange({ loadout: { ...loadout, ...changes, army: undefined } })}
      />
    </>
  );
}
