import { useState } from "preact/hooks";
import { Name } from "../../widgets/name.tsx";
import { figure, titled } from "../../widgets/words.ts";
import type { PickerProps } from "../drawing.ts";
import type { Arena } from "./apply.ts";
import { BuffSign, ElementBadge, HeroFigure } from "./art.tsx";
import { Signs } from "./legend.tsx";
import { effectOf, elementLook } from "./rules.ts";

export const TEAM_SIZE = 3;

export function Picker({ catalog, entry, onChange }: PickerProps<Arena>) {
  const team = entry.loadout.heroes;
  const [refused, setRefused] = useState<string>();
  const toggle = (name: string) => {
    const heroes = team.includes(name) ? team.filter((other) => other !== name) : [...team, name];
    const fits = heroes.length <= TEAM_SIZE;
    setRefused(fits ? undefined : name);
    if (fits) onChange({ loadout: { heroes } });
  };
  return (
    <>
      <fieldset class="roster">
        <legend>Pick three heroes, in acting order</legend>
        {catalog.heroes.map((hero) => (
          <button
            key={hero.name}
            type="button"
            class="option-card"
            style={{ "--halo": elementLook(hero.element).colour }}
            aria-pressed={team.includes(hero.name)}
            onClick={() => toggle(hero.name)}
          >
            {team.includes(hero.name) && <span class="picked">{team.indexOf(hero.name) + 1}</span>}
            {refused === hero.name && (
              <span class="team-full" role="alert">
                You have three already. First tap one to drop it: {team.join(", ")}.
              </span>
            )}
            <HeroFigure hero={hero} />
            <b>
              <ElementBadge element={hero.element} /> <Name>{hero.name}</Name>
            </b>
            <span class="facts">
              <span>
                Life <b>{figure(hero.lp)}</b>
              </span>
              <span>
                Power <b>{figure(hero.pow)}</b>
              </span>
              <span>
                Defense <b>{figure(hero.defense)}</b>
              </span>
              <span>
                Critical <b>{hero.crtr}%</b>
              </span>
            </span>
            <span class="chips">
              <span class="explained">
                <span class="chip">
                  <BuffSign buff={hero.skill} /> Casts {titled(hero.skill)}
                </span>
                <small>Its bearer {effectOf(catalog, hero.skill)}</small>
              </span>
              {hero.buffs.map((buff) => (
                <span key={buff} class="explained">
                  <span class="chip">
                    <BuffSign buff={buff} /> Has {titled(buff)}
                  </span>
                  <small>Always {effectOf(catalog, buff)}</small>
                </span>
              ))}
            </span>
          </button>
        ))}
      </fieldset>
      <Signs catalog={catalog} />
    </>
  );
}
