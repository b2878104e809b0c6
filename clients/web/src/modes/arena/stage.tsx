import { Icon } from "../../art/icon.tsx";
import { fighterIn } from "../../fight/scene.ts";
import { Meter } from "../../widgets/meter.tsx";
import { Name } from "../../widgets/name.tsx";
import { Impact, Popup } from "../../widgets/popup.tsx";
import { Versus } from "../../widgets/versus.tsx";
import { classes, counted, figure, signed, titled } from "../../widgets/words.ts";
import { cuesOf, lastCue, type StageProps } from "../drawing.ts";
import type { Arena, Hero } from "./apply.ts";
import { Backdrop, BuffSign, ElementBadge, HeroFigure } from "./art.tsx";
import { effectOf, elementLook } from "./rules.ts";

/** How far back from the middle each row stands. */
const SETBACK = [0, 1, 0.35];

export function Stage(props: StageProps<Arena>) {
  const { scene, mine } = props;
  return (
    <>
      <Backdrop />
      <Versus scene={scene} mine={mine}>
        Turn {scene.state.turn}
      </Versus>
      {scene.state.fighters.map((hero) => (
        <Standing key={hero.id} hero={hero} {...props} />
      ))}
    </>
  );
}

function Standing({ hero, scene, cues, turn, catalog }: StageProps<Arena> & { hero: Hero }) {
  const rowOf = (id: string) =>
    scene.state.fighters.findIndex((one) => one.id === id) % SETBACK.length;
  const row = rowOf(hero.id);
  const blow = lastCue(
    cues,
    "attacked",
    ({ fighter, target }) => fighter === hero.id || target === hero.id,
  );
  const aimed = rowOf(blow?.event.target ?? hero.id);
  const cast =
    turn?.held && turn.legal.find((action) => action.type === "skill" && action.target === hero.id);
  const style = {
    "--row": row,
    "--setback": SETBACK[row],
    "--aimed-row": aimed,
    "--aimed-setback": SETBACK[aimed],
  };
  return (
    <div
      class={classes(
        "hero",
        `side-${hero.side}`,
        hero.lp === 0 && "fallen",
        scene.state.next === hero.id && "next",
      )}
      style={style}
    >
      <div
        key={blow?.after.seq}
        class={classes("body", blow && (blow.event.fighter === hero.id ? "lunging" : "reeling"))}
      >
        <HeroFigure hero={hero} />
      </div>
      <Plate hero={hero} catalog={catalog} />
      {cuesOf(cues, "skill_cast").map(
        ({ event, after }) =>
          event.target === hero.id && (
            <div key={after.seq} class="effects aura">
              <Popup kind="spell">
                <BuffSign buff={event.buff} /> {titled(event.buff)}
              </Popup>
            </div>
          ),
      )}
      {cuesOf(cues, "attacked").map(
        ({ event: { target, fighter, factors, damage }, after }) =>
          target === hero.id && (
            <div key={after.seq} class="effects">
              <Impact
                colour={elementLook(fighterIn(after.state, fighter).counts_as).palette.glow}
              />
              <Popup
                kind={factors.critical ? "critical" : "harm"}
                note={
                  factors.critical
                    ? "Critical!"
                    : factors.advantage
                      ? "Strong"
                      : !!factors.disadvantage && "Weak"
                }
              >
                {figure(damage)}
              </Popup>
            </div>
          ),
      )}
      {cuesOf(cues, "lp_changed").map(
        ({ event: { fighter, change }, after }) =>
          fighter === hero.id && (
            <div key={after.seq} class="effects">
              <Popup kind={change > 0 ? "boon" : "harm"}>{signed(change)}</Popup>
            </div>
          ),
      )}
      {cast && (
        <button
          type="button"
          class="aim"
          tabIndex={-1}
          aria-label={`Aim at ${hero.name}`}
          onClick={() => turn.act(cast)}
        />
      )}
    </div>
  );
}

function Plate({ hero, catalog }: { hero: Hero; catalog: Arena["catalog"] }) {
  return (
    <div class="plate">
      <div class="title">
        {hero.lp > 0 ? (
          <ElementBadge element={hero.counts_as} />
        ) : (
          <Icon name="skull" label="Defeated" />
        )}
        <Name>{hero.name}</Name>
      </div>
      <Meter label="Life" value={hero.lp} max={hero.max_lp} />
      <div class="buffs">
        {hero.lp > 0 &&
          hero.buffs.map((buff) => {
            const turns = hero.buff_turns[buff];
            const label = `${titled(buff)}, ${turns ? counted(turns, "turn") : "permanent"}: ${effectOf(catalog, buff)}`;
            return (
              <span key={buff} class="chip" title={label}>
                <BuffSign buff={buff} label={label} />
                {turns || null}
              </span>
            );
          })}
      </div>
    </div>
  );
}
