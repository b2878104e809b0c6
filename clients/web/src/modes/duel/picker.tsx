import { Icon } from "../../art/icon.tsx";
import { Name } from "../../widgets/name.tsx";
import { Stepper } from "../../widgets/stepper.tsx";
import { figure, titled } from "../../widgets/words.ts";
import type { PickerProps } from "../drawing.ts";
import { type Duel, type Profile, STATS } from "./apply.ts";
import { DuelistFigure, MOVE_ICONS } from "./art.tsx";
import { describe } from "./controls.tsx";

const MAX_LEVEL = 100;

export function Picker({ catalog, entry: { loadout }, onChange }: PickerProps<Duel>) {
  const change = (changes: Partial<Duel["loadout"]>) =>
    onChange({ loadout: { ...loadout, ...changes } });
  const { level } = loadout;
  return (
    <>
      <div class="setting">
        <span>
          <b>Level</b>{" "}
          <small>A rated duel puts both fighters at level {catalog.rated_level}.</small>
        </span>
        <Stepper
          label="Level"
          value={level}
          min={1}
          max={MAX_LEVEL}
          onChange={(level) => change({ level })}
        />
      </div>
      <fieldset class="roster">
        <legend>Pick a class</legend>
        {catalog.classes.map((profile) => (
          <OptionCard
            key={profile.name}
            profile={profile}
            level={level}
            picked={profile.name === loadout.class}
            onPick={() => change({ class: profile.name })}
          />
        ))}
      </fieldset>
      <fieldset class="roster">
        <legend>Fighting bots? Pick a monster, or leave it to chance</legend>
        {catalog.monsters.map((profile) => {
          const picked = profile.name === loadout.monster;
          return (
            <OptionCard
              key={profile.name}
              monster
              profile={profile}
              level={level}
              picked={picked}
              onPick={() => change({ monster: picked ? undefined : profile.name })}
            />
          );
        })}
      </fieldset>
    </>
  );
}

interface OptionCardProps {
  profile: Profile;
  level: number;
  monster?: boolean;
  picked: boolean;
  onPick(): void;
}

function OptionCard({ profile, level, monster, picked, onPick }: OptionCardProps) {
  // The nudge keeps a product such as 0.29 × 100 from falling just under its whole number.
  const at = ({ base, growth }: Profile["power"]) =>
    Math.max(1, Math.floor(base + growth * level + 1e-9));
  return (
    <button type="button" class="option-card" aria-pressed={picked} onClick={onPick}>
      {picked && (
        <span class="picked">
          <Icon name="check" />
        </span>
      )}
      <DuelistFigure name={profile.name} monster={monster} />
      <b>
        <Name>{profile.name}</Name>
      </b>
      <small>{profile.about}</small>
      <span class="facts">
        {(["vitality", ...STATS] as const).map((stat) => (
          <span key={stat}>
            {titled(stat)} <b>{figure(at(profile[stat]))}</b>
          </span>
        ))}
      </span>
      {!monster && (
        <span class="chips">
          {profile.moves.map((move) => (
            <span key={move.name} class="explained">
              <span class={`chip move ${move.type}`}>
                <Icon name={MOVE_ICONS[move.type]} /> {move.name}
              </span>
              <small>{describe(move)}</small>
            </span>
          ))}
        </span>
      )}
    </button>
  );
}
