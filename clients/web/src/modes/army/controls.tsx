import { Icon } from "../../art/icon.tsx";
import { fighterIn } from "../../fight/scene.ts";
import { Name } from "../../widgets/name.tsx";
import { figure } from "../../widgets/words.ts";
import type { ControlsProps } from "../drawing.ts";
import type { Army } from "./apply.ts";
import { SpellChip, UnitFigure } from "./art.tsx";
import { effectOf } from "./spells.ts";

export function Controls({ scene, turn, catalog }: ControlsProps<Army>) {
  const { spell, silenced, category } = fighterIn(scene.state, turn.fighter);
  const casting = spell !== null && !silenced;
  return (
    <fieldset class="choices targets">
      <legend>
        {casting ? (
          <>
            <SpellChip spell={spell} /> {effectOf(catalog, spell)}.
          </>
        ) : (
          <span class="chip">
            <Icon name={silenced ? "mute" : "sword"} />{" "}
            {silenced ? "Silenced: a basic attack" : "Basic attack"}
          </span>
        )}{" "}
        Name the target.
      </legend>
      {turn.legal.map((attack) => {
        const { id, name, count, magic_immune } = fighterIn(scene.state, attack.target);
        return (
          <button key={id} type="button" class="choice" onClick={() => turn.act(attack)}>
            <UnitFigure name={name} />
            <Name>{name}</Name>
            <small>
              {figure(count)} left{casting && category === 1 && magic_immune && <em>, immune</em>}
            </small>
          </button>
        );
      })}
    </fieldset>
  );
}
