import { Icon } from "../../art/icon.tsx";
import { Legend, type Meaning } from "../../widgets/legend.tsx";
import { Meter } from "../../widgets/meter.tsx";
import { Name } from "../../widgets/name.tsx";
import { classes, figure, ordinal } from "../../widgets/words.ts";
import type { StageProps } from "../drawing.ts";
import type { Board, Effect, Royale } from "./apply.ts";
import { living } from "./field.ts";
import { Items } from "./legend.tsx";
import { SideBadge } from "./token.tsx";
import { EFFECTS, effectInWords, nameOf } from "./words.ts";

/** The leeks, strongest first, with the dead at the end. */
export function byPower({ fighters }: Board) {
  return fighters
    .filter(({ kind }) => kind === "leek")
    .sort((one, other) => Math.sign(other.life) - Math.sign(one.life) || other.power - one.power);
}

export function Aside(props: StageProps<Royale>) {
  const { scene, mine } = props;
  const own = scene.state.fighters.filter(({ side, life }) => side === mine && life > 0);
  const carried = new Set(own.flatMap(({ weapons, chips }) => [...weapons, ...chips]));
  const playing = carried.size > 0 && !scene.result;
  return (
    <>
      {playing && <Items title="Your items" names={[...carried]} from={scene.state} />}
      <Ranking {...props} />
      {!scene.result && <Effects {...props} />}
    </>
  );
}

function Effects({ scene }: StageProps<Royale>) {
  const meanings = living(scene.state).flatMap(({ id, side, effects }): Meaning[] => {
    const words = effects.slice(1).map(effectInWords).join(", ");
    return words ? [[<SideBadge side={side} />, `${nameOf(scene, id)}:`, words]] : [];
  });
  return <Legend title={`Effects in play (${meanings.length})`} meanings={meanings} />;
}

/** By power while the fight lasts, and by place at its end. */
function Ranking({ scene, mine }: StageProps<Royale>) {
  const places = scene.result?.reason === "aborted" ? undefined : scene.result?.places;
  const placeOf = (side: number | null) => places?.[side ?? 0] ?? 1;
  const leeks = byPower(scene.state).sort((one, other) => placeOf(one.side) - placeOf(other.side));
  return (
    <section class="panel ranking" aria-labelledby="ranking-title">
      <header>
        <h2 id="ranking-title">{places ? "Places" : "Power ranking"}</h2>
        <small>A point is 1% more damage</small>
      </header>
      <ol tabIndex={0} aria-labelledby="ranking-title">
        {leeks.map(({ id, side, life, max_life, power, effects }) => (
          <li key={id} class={classes(life === 0 && "out", scene.state.next === id && "acting")}>
            <SideBadge side={side} />
            <span class="who">
              {places && <em class="place">{ordinal(placeOf(side))}</em>}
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
