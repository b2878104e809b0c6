import { Icon } from "../../art/icon.tsx";
import { Meter } from "../../widgets/meter.tsx";
import { Name } from "../../widgets/name.tsx";
import { Versus } from "../../widgets/versus.tsx";
import { classes, figure, titled } from "../../widgets/words.ts";
import type { StageProps } from "../drawing.ts";
import { type Army, decimal, type Platoon } from "./apply.ts";
import { Backdrop, UnitFigure } from "./art.tsx";
import { Effects, SpellName } from "./effects.tsx";
import { lookOf } from "./spells.ts";

export function Stage(props: StageProps<Army>) {
  const { scene, cues, mine } = props;
  const armies = scene.sides.map(({ side }) =>
    scene.state.fighters.filter((platoon) => platoon.side === side),
  );
  return (
    <>
      <Backdrop />
      <Versus scene={scene} mine={mine}>
        Round {scene.state.round}
      </Versus>
      <div class="armies">
        {armies.map((platoons, side) => (
          <div
            key={side}
            class={`army-side side-${side}`}
            style={{ "--rows": Math.max(4, platoons.length) }}
          >
            {platoons.map((platoon, row) => (
              <Standing key={platoon.id} platoon={platoon} row={row} {...props} />
            ))}
          </div>
        ))}
      </div>
      <SpellName cues={cues} catalog={props.catalog} />
    </>
  );
}

/** A platoon is drawn as up to five figures, one more for each power of five, which fall as its units do. */
const figuresFor = (count: number) => Math.min(5, 1 + Math.floor(Math.log(count) / Math.log(5)));

function Standing({
  platoon,
  row,
  scene,
  cues,
  turn,
  catalog,
}: StageProps<Army> & { platoon: Platoon; row: number }) {
  const { id, name, count, max_count, level } = platoon;
  const figures = figuresFor(max_count);
  const standing = Math.ceil((figures * count) / max_count);
  const blow = cues.findLast(
    ({ event }) =>
      "hits" in event && (event.fighter === id || event.hits.some(({ target }) => target === id)),
  );
  const motion =
    blow &&
    "hits" in blow.event &&
    (blow.event.fighter !== id
      ? "reeling"
      : blow.event.type === "attacked"
        ? "lunging"
        : "casting");
  const attack = turn?.legal.find(({ target }) => target === id);
  return (
    <div
      class={classes("platoon", count === 0 && "defeated", scene.state.next === id && "next")}
      style={{ "--row": row, "--figures": figures, "--level": level }}
    >
      <Plate platoon={platoon} />
      <div class="troop">
        <div key={blow?.after.seq} class={classes("body", motion)}>
          {Array.from({ length: figures }, (_, place) => (
            <div
              key={place}
              class={classes("soldier", place >= standing && "fallen")}
              style={{ "--place": place }}
            >
              <UnitFigure name={name} />
            </div>
          ))}
        </div>
        <Effects id={id} cues={cues} catalog={catalog} />
      </div>
      {turn && attack && (
        <button
          type="button"
          class="bracket"
          tabIndex={-1}
          aria-label={`Aim at ${name}`}
          onClick={() => turn.act(attack)}
        />
      )}
    </div>
  );
}

function Plate({
  platoon: { name, count, hp, max_hp, spell, silenced, howl, magic_immune },
}: {
  platoon: Platoon;
}) {
  const weakened = Math.round(decimal(howl));
  return (
    <div class="plate">
      <div class="title">
        <Name>{name}</Name>
      </div>
      <div class="platoon-counts">
        {count > 0 ? <b>{figure(count)}</b> : <Icon name="skull" label="Defeated" />}
        {count > 0 && (
          <>
            {weakened > 0 && <span title="Strength lost to a howl">−{weakened}%</span>}
            {magic_immune && <Icon name="shield" label="Immune to magic" />}
            {silenced ? (
              <span class="silenced" title="Silenced">
                <Icon name="mute" label="Silenced" />
              </span>
            ) : (
              spell && (
                <span title={titled(spell)} style={{ color: lookOf(spell).colour }}>
                  <Icon name={lookOf(spell).icon} label={titled(spell)} />
                </span>
              )
            )}
          </>
        )}
      </div>
      <Meter bare label="Hit points" value={hp} max={max_hp} />
    </div>
  );
}
