import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../../art/icon.tsx";
import { fighterIn } from "../../fight/scene.ts";
import { Meter } from "../../widgets/meter.tsx";
import { classes } from "../../widgets/words.ts";
import { type Cue, lastCue, type StageProps } from "../drawing.ts";
import { type Board, type Entity, itemIn, type Royale } from "./apply.ts";
import { across, down, on } from "./projection.ts";
import { Bulb, Chest, colourOf, Grave, Leek } from "./sprites.tsx";

export const STEP_MS = 90;

export function EntitySprite({
  board,
  entity: { kind, name, side, weapon },
}: {
  board: Board;
  entity: Entity;
}) {
  const colour = colourOf(side ?? 0);
  if (kind === "leek")
    return (
      <Leek build={name} colour={colour} weapon={weapon ? itemIn(board, weapon) : undefined} />
    );
  return kind === "bulb" ? <Bulb name={name} colour={colour} /> : <Chest kind={kind} />;
}

/** The number that a leek and its bulbs wear, on the board and in every list. */
export function SideBadge({ side }: { side: number | null }) {
  if (side === null) return null;
  return (
    <span class="side-badge" style={{ background: colourOf(side) }}>
      {side + 1}
    </span>
  );
}

export function Token({
  entity,
  leads,
  scene,
  cues,
  mine,
}: StageProps<Royale> & { entity: Entity; leads: boolean }) {
  const { id, cell, side, life, kind } = entity;
  const walker = useWalk(id, cues);
  if (life === 0)
    return kind === "leek" ? (
      <div class="spot grave" style={on(cell)}>
        <Grave />
      </div>
    ) : null;
  const blow = lastCue(cues, "hurt", ({ fighter }) => fighter === id);
  const aim = lastCue(cues, "used", ({ fighter }) => fighter === id)?.event.at;
  const facing = Math.sign((aim ? across(aim) : 0) - across(cell)) || 1;
  const has = (type: string) => entity.effects.some((effect) => effect.type.endsWith(type));
  return (
    <div
      ref={walker}
      class={classes(
        "spot token",
        kind,
        scene.state.next === id && "next",
        has("shield") && "shielded",
      )}
      style={{ ...on(cell), "--facing": facing }}
    >
      <div key={blow?.after.seq} class={classes("body", blow && "reeling")}>
        <EntitySprite board={scene.state} entity={entity} />
      </div>
      <div class="vitals">
        <SideBadge side={side} />
        <Meter bare label="Life" value={life} max={entity.max_life} />
      </div>
      <div class="overhead">
        {kind === "leek" && side === mine && scene.state.next !== id && (
          <span class="tag">You</span>
        )}
        {leads && <Icon name="crown" />}
        {has("poison") && (
          <span class="poisoned">
            <Icon name="flask" />
          </span>
        )}
      </div>
    </div>
  );
}

/** Walks an element, which already stands at the end, along the path of a fighter's latest move. */
function useWalk(id: string, cues: Cue<Royale>[]) {
  const walker = useRef<HTMLDivElement>(null);
  const move = lastCue(cues, "moved", ({ fighter }) => fighter === id);
  useLayoutEffect(() => {
    if (!move || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const { path, cell: end } = move.event;
    const steps = [fighterIn(move.before.state, id).cell, ...path];
    const frames = steps.map((step) => ({
      zIndex: 50 + down(step),
      translate: `${50 * (across(step) - across(end))}% ${50 * (down(step) - down(end))}%`,
    }));
    const walk = walker.current?.animate(frames, STEP_MS * path.length);
    return () => walk?.cancel();
  }, [move?.after.seq]);
  return walker;
}
