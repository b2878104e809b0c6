import { Icon } from "../../art/icon.tsx";
import { Meter } from "../../widgets/meter.tsx";
import { Name } from "../../widgets/name.tsx";
import { classes, figure } from "../../widgets/words.ts";
import type { StageProps } from "../drawing.ts";
import type { Board, Effect, Royale } from "./apply.ts";
import { SideBadge } from "./token.tsx";
import { EFFECTS, effectInWords, nameOf } from "./words.ts";

/** The leeks, strongest first, with the dead at the end. */
export function byPower({ fighters }: Board) {
  return fighters
    .filter(({ kind }) => kind === "leek")
    .sort((one, other) => Math.sign(other.life) - Math.sign(one.life) || other.power - one.power);
}

export function Ranking({ scene, mine }: StageProps<Royale>) {
  return (
    <section class="panel ranking" aria-labelledby="ranking-title">
      <header>
        <h2 id="ranking-title">Power ranking</h2>
        <small>A point is 1% more damage</small>
      </header>
      <ol tabIndex={0} aria-labelledby="ranking-title">
        {byPower(scene.state).map(({ id, side, life, max_life, power, effects }) => (
          <li key={id} class={classes(life === 0 && "out", scene.state.next === id && "acting")}>
            <SideBadge side={side} />
            <span class="who">
              <Name>{nameOf(scene, id)}</Name>
              {side === mine && <span class="tag">You</span>}
              {life > 0 && <EffectIcons effects={effects.slice(1)} />}
            </span>
            {life > 0 ? (
              <Meter label="Life" value={life} max={max_life} />
            ) : (
              <Icon name="skull" label="Defeated" />
            )}
            <b>
              <Icon name="bolt" label="Power" /> {figure(power)}
            </b>
          </li>
        ))}
      </ol>
    </section>
  );
}

/** One sign for each type of effect, however many of it there are. */
function EffectIcons({ effects }: { effects: Effect[] }) {
  return [...new Set(effects.map(({ type }) => type))].map((type) => {
    const words = effects
      .filter((effect) => effect.type === type)
      .map(effectInWords)
      .join(", ");
    return (
      <span key={type} title={words} style={{ color: EFFECTS[type].colour }}>
        <Icon name={EFFECTS[type].icon} label={words} />
      </span>
    );
  });
}
