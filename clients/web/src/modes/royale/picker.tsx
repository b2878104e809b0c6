import { Icon } from "../../art/icon.tsx";
import { Stepper } from "../../widgets/stepper.tsx";
import { spaced, titled, total } from "../../widgets/words.ts";
import type { PickerProps } from "../drawing.ts";
import { type Build, itemIn, type Royale } from "./apply.ts";
import { Items } from "./legend.tsx";
import { colourOf, Leek } from "./sprites.tsx";
import { itemInWords, signOf, statName } from "./words.ts";

const MIN_LEVEL = 20;
const MAX_LEVEL = 301;
const TIERS = [
  [MIN_LEVEL, 99],
  [100, 199],
  [200, 299],
  [300, MAX_LEVEL],
] as const;

export function Picker({ catalog, entry: { loadout }, onChange }: PickerProps<Royale>) {
  const change = (changes: Partial<Royale["loadout"]>) =>
    onChange({ loadout: { ...loadout, ...changes } });
  const { level } = loadout;
  return (
    <>
      <div class="setting levels">
        <span>
          <b>Level</b> <small>You meet leeks of your own tier.</small>
        </span>
        <Stepper
          label="Level"
          value={level}
          min={MIN_LEVEL}
          max={MAX_LEVEL}
          step={10}
          onChange={(level) => change({ level })}
        />
        <fieldset class="tabs" aria-label="Tier">
          {TIERS.map(([least, most]) => (
            <button
              key={least}
              type="button"
              aria-pressed={least <= level && level <= most}
              onClick={() => change({ level: most })}
            >
              {least}–{most}
            </button>
          ))}
        </fieldset>
      </div>
      <fieldset class="roster builds">
        <legend>Pick a build</legend>
        {Object.entries(catalog.builds).map(([name, build], place) => (
          <OptionCard
            key={name}
            name={name}
            build={build}
            colour={colourOf(place)}
            catalog={catalog}
            loadout={loadout}
            onPick={() => change({ build: name })}
          />
        ))}
      </fieldset>
      <Items
        open
        title={`What the ${spaced(loadout.build)} carries`}
        names={carriedBy(catalog.builds[loadout.build] as Build, level, catalog).flat()}
        from={catalog}
      />
    </>
  );
}

interface OptionCardProps extends Pick<Royale, "catalog" | "loadout"> {
  name: string;
  build: Build;
  colour: string;
  onPick(): void;
}

/** The best of a build's weapons and chips that a level allows. */
function carriedBy(build: Build, level: number, catalog: Royale["catalog"]) {
  const levelOf = (item: string) => itemIn(catalog, item).level;
  const best = (items: string[], slots: number) =>
    items
      .filter((item) => levelOf(item) <= level)
      .sort((one, other) => levelOf(other) - levelOf(one))
      .slice(0, slots);
  return [best(build.weapons, catalog.max_weapons), best(build.chips, catalog.max_chips)] as const;
}

function OptionCard({ name, build, colour, catalog, loadout, onPick }: OptionCardProps) {
  const [weapons, chips] = carriedBy(build, loadout.level, catalog);
  const shares = total(Object.values(build.shares));
  const picked = name === loadout.build;
  return (
    <button
      type="button"
      class="option-card"
      style={{ "--halo": colour }}
      aria-pressed={picked}
      onClick={onPick}
    >
      {picked && (
        <span class="picked">
          <Icon name="check" />
        </span>
      )}
      <Leek
        build={name}
        colour={colour}
        weapon={weapons[0] ? itemIn(catalog, weapons[0]) : undefined}
      />
      <b>{titled(name)}</b>
      <small>{build.summary}</small>
      <span class="facts">
        {Object.entries(build.shares).map(([stat, share]) => (
          <span key={stat}>
            {titled(statName(stat))} <b>{Math.round((100 * share) / shares)}%</b>
          </span>
        ))}
      </span>
      <span class="chips">
        {[...weapons, ...chips].map((carried) => {
          const item = itemIn(catalog, carried);
          return (
            <span
              key={carried}
              class="chip"
              style={{ "--stat": signOf(item).colour }}
              title={itemInWords(item)}
            >
              <Icon name={signOf(item).icon} /> {titled(carried)}
            </span>
          );
        })}
      </span>
    </button>
  );
}
