/** Changing an army: its magic level, its platoons and their spells, against the budget. */

import { Icon } from "../../art/icon.tsx";
import { Meter } from "../../widgets/meter.tsx";
import { Name } from "../../widgets/name.tsx";
import { Stepper } from "../../widgets/stepper.tsx";
import { figure, titled } from "../../widgets/words.ts";
import type { Army, Levy, Unit } from "./apply.ts";
import { SpellChip, UnitFigure } from "./art.tsx";
import { fitted, MAX_COUNT, unitIn, unspent, wholeCount } from "./budget.ts";
import { effectOf } from "./spells.ts";

interface Props extends Pick<Army, "catalog" | "loadout"> {
  onChange(changes: Partial<Army["loadout"]>): void;
}

export function Composer(props: Props) {
  const { catalog, loadout, onChange } = props;
  const left = unspent(catalog, loadout);
  return (
    <section class="panel composer" aria-labelledby="composer-title">
      <h2 id="composer-title">Or make it your own</h2>
      <small>Spells that spread hit the upper platoons first.</small>
      <div class="budget">
        <span>
          <b>{figure(Math.abs(left))}</b> {left < 0 ? <em>over</em> : "left of"}{" "}
          {figure(catalog.budget)}
          <Meter
            bare
            kind={left < 0 ? "overspent" : "spent"}
            label="Spent"
            value={catalog.budget - left}
            max={catalog.budget}
          />
        </span>
        <button
          type="button"
          class="button small"
          onClick={() => onChange({ platoons: fitted(catalog, loadout) })}
        >
          Fit to budget
        </button>
      </div>
      <div class="levy">
        <Icon name="spark" />
        <span>
          <b>Magic level</b>{" "}
          <small>+5% to spells for {figure(catalog.magic_level_price)} each</small>
        </span>
        <Stepper
          label="Magic level"
          value={loadout.magic_level}
          max={catalog.max_magic_level}
          onChange={(magic_level) => onChange({ magic_level })}
        />
      </div>
      {loadout.platoons.map((levy, place) => (
        <PlatoonRow key={levy.unit} levy={levy} place={place} {...props} />
      ))}
      <UnitList {...props} />
    </section>
  );
}

function PlatoonRow({
  levy,
  place,
  catalog,
  loadout: { platoons },
  onChange,
}: Props & { levy: Levy; place: number }) {
  const { name, price, spells } = unitIn(catalog, levy.unit);
  const change = (changes: Partial<Levy>) =>
    onChange({ platoons: platoons.with(place, { ...levy, ...changes }) });
  const others = platoons.toSpliced(place, 1);
  // A tap is a round number of units, worth up to a fiftieth of the budget.
  const step = 10 ** Math.floor(Math.log10(wholeCount(catalog.budget / 50 / price)));
  return (
    <div class="levy">
      <UnitFigure name={name} />
      <span>
        <Name>{name}</Name>
        <small>
          Costs {figure(levy.count * price)}. {levy.spell && `${effectOf(catalog, levy.spell)}.`}
        </small>
      </span>
      {spells.length > 1 ? (
        <fieldset class="tabs" aria-label={`Spell of ${name}`}>
          {spells.map((spell) => (
            <button
              key={spell}
              type="button"
              aria-pressed={spell === levy.spell}
              onClick={() => change({ spell })}
            >
              {titled(spell)}
            </button>
          ))}
        </fieldset>
      ) : (
        levy.spell && <SpellChip spell={levy.spell} />
      )}
      <div class="actions">
        <button
          type="button"
          class="button round once"
          aria-label={`Dismiss ${name}`}
          title="Dismiss"
          onClick={() => onChange({ platoons: others })}
        >
          <Icon name="cross" />
        </button>
        <button
          type="button"
          class="button round"
          aria-label={`Move ${name} up`}
          title="Move up"
          disabled={place === 0}
          onClick={() => onChange({ platoons: others.toSpliced(place - 1, 0, levy) })}
        >
          <Icon name="up" />
        </button>
        <Stepper
          label={`Number of ${name}`}
          value={levy.count}
          min={1}
          max={MAX_COUNT}
          step={step}
          onChange={(count) => change({ count })}
        />
      </div>
    </div>
  );
}

function UnitList({ catalog, loadout, onChange }: Props) {
  const { platoons } = loadout;
  const full = platoons.length >= catalog.max_platoons;
  // A new platoon gets what is left, and at least an even share, for the player to find room for.
  const funds = Math.max(unspent(catalog, loadout), catalog.budget / catalog.max_platoons);
  const recruit = ({ name, price, spells }: Unit) =>
    onChange({
      platoons: [
        ...platoons,
        { unit: name, count: wholeCount(funds / price), spell: spells[0] ?? null },
      ],
    });
  return (
    <details class="unit-list">
      <summary class="button">
        <Icon name="plus" /> Recruit ({platoons.length} of {catalog.max_platoons})
      </summary>
      <div class="roster">
        {catalog.units
          .filter(({ name }) => !platoons.some(({ unit }) => unit === name))
          .map((unit) => (
            <button
              key={unit.name}
              type="button"
              class="option-card"
              aria-label={`Recruit ${unit.name}`}
              disabled={full}
              onClick={() => recruit(unit)}
            >
              <UnitFigure name={unit.name} />
              <Name>{unit.name}</Name>
              <span class="chips">
                {unit.spells.map((spell) => (
                  <span key={spell} class="explained">
                    <SpellChip spell={spell} />
                    <small>{effectOf(catalog, spell)}</small>
                  </span>
                ))}
                {unit.magic_immune && (
                  <span class="chip">
                    <Icon name="shield" /> Immune to magic
                  </span>
                )}
              </span>
              <span class="facts">
                {(["price", "strength", "hit_points", "initiative"] as const).map((fact) => (
                  <span key={fact}>
                    {titled(fact)} <b>{figure(unit[fact])}</b>
                  </span>
                ))}
              </span>
            </button>
          ))}
      </div>
    </details>
  );
}
