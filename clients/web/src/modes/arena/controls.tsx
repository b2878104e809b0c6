import { Icon } from "../../art/icon.tsx";
import { fighterIn } from "../../fight/scene.ts";
import { Name } from "../../widgets/name.tsx";
import { counted, titled } from "../../widgets/words.ts";
import type { ControlsProps } from "../drawing.ts";
import type { Arena } from "./apply.ts";
import { ElementBadge } from "./art.tsx";
import { buffLook, effectOf } from "./rules.ts";

export function Controls({ scene, turn, catalog }: ControlsProps<Arena>) {
  const hero = fighterIn(scene.state, turn.fighter);
  const casts = turn.legal.filter((action) => action.type === "skill");
  return (
    <>
      <div class="choices">
        <button type="button" class="choice primary" onClick={() => turn.act({ type: "attack" })}>
          <b>
            <Icon name="sword" /> Attack
          </b>
          <small>Prefers a foe it beats</small>
        </button>
        <button
          type="button"
          class="choice"
          disabled={casts.length === 0}
          aria-pressed={turn.held !== null}
          onClick={() => turn.hold(turn.held ? null : hero.skill)}
        >
          <b>
            <Icon name={buffLook(hero.skill).icon ?? "flask"} /> Cast a buff
          </b>
          <small>
            {casts.length > 0
              ? `${titled(hero.skill)}: ${effectOf(catalog, hero.skill)}`
              : `Ready in ${counted(hero.cooldown, "turn")}`}
          </small>
        </button>
      </div>
      {turn.held && (
        <fieldset class="choices narrow">
          <legend>Cast it on whom? The attack follows.</legend>
          {casts.map((cast) => {
            const target = fighterIn(scene.state, cast.target);
            return (
              <button key={target.id} type="button" class="choice" onClick={() => turn.act(cast)}>
                <Name>{target.name}</Name>
                <small>
                  <ElementBadge element={target.counts_as} />{" "}
                  {target.id === hero.id ? "Self" : target.side === hero.side ? "Ally" : "Foe"}
                </small>
              </button>
            );
          })}
        </fieldset>
      )}
    </>
  );
}
