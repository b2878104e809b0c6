import { Fragment } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Icon } from "../../art/icon.tsx";
import { fighterIn } from "../../fight/scene.ts";
import { Meter } from "../../widgets/meter.tsx";
import { Name } from "../../widgets/name.tsx";
import { figure } from "../../widgets/words.ts";
import type { StageProps } from "../drawing.ts";
import { Aiming } from "./aiming.tsx";
import { itemIn, type Royale } from "./apply.ts";
import { closeUp, wideShot } from "./camera.ts";
import { living } from "./field.ts";
import { Ground } from "./ground.tsx";
import { type Option, optionsOf } from "./options.ts";
import { byPower } from "./ranking.tsx";
import { Mark, Shot } from "./shots.tsx";
import { SideBadge, Token } from "./token.tsx";
import { nameOf } from "./words.ts";

export function Stage(props: StageProps<Royale>) {
  const { scene, cues, mine, turn } = props;
  const board = scene.state;
  const [close, setClose] = useState(true);
  const [lastPointed, point] = useState<Option>();
  const options = useMemo(
    () => (turn ? optionsOf(scene, turn) : []),
    [scene, turn?.fighter, turn?.held],
  );
  const pointed = options.find((option) => option === lastPointed);
  const actor = board.next ? fighterIn(board, board.next) : undefined;
  const myMove = actor !== undefined && actor.side === mine && !scene.sides[mine]?.autopilot;
  const shot =
    myMove && close
      ? closeUp(board, actor, turn?.held ? itemIn(board, turn.held) : undefined)
      : wideShot(board);
  const zooming = close ? "Zoom out" : "Zoom in";
  const [first, second] = byPower(board);
  return (
    <div class="royale-stage" style={{ ...shot, "--cells": board.radius + 1 }}>
      <header>
        <span class="count">
          <span>Round {board.round}</span>
          <small>{living(board).filter(({ kind }) => kind === "leek").length} alive</small>
        </span>
        {pointed?.area ? (
          <p class="hint">Hits {pointed.hits}. Tap the same cell to fire.</p>
        ) : (
          <Acting {...props} />
        )}
        {turn && (
          <button
            type="button"
            class="button small"
            title={zooming}
            onClick={() => setClose(!close)}
          >
            <Icon name={close ? "zoom_out" : "zoom_in"} label={zooming} />
          </button>
        )}
      </header>
      <div class="viewport">
        <div class="board">
          <Ground board={board} />
          {turn && (
            <Aiming board={board} turn={turn} options={options} pointed={pointed} onPoint={point} />
          )}
          <div aria-hidden="true">
            {board.fighters.map((entity) => (
              <Token
                key={entity.id}
                entity={entity}
                leads={entity === first && first.power > (second?.power ?? 0)}
                {...props}
              />
            ))}
            {cues.map((cue) => (
              <Fragment key={cue.after.seq}>
                <Shot cue={cue} />
                <Mark cue={cue} />
              </Fragment>
            ))}
          </div>
        </div>
      </div>
    </div>
  );
}

function Acting({ scene }: StageProps<Royale>) {
  if (!scene.state.next) return null;
  const actor = fighterIn(scene.state, scene.state.next);
  return (
    <div class="plate">
      <div class="title">
        <SideBadge side={actor.side} /> <Name>{nameOf(scene, actor.id)}</Name>
        <span class="chip">
          <Icon name="bolt" label="Power" /> {figure(actor.power)}
        </span>
      </div>
      <Meter key={actor.id} bare label="Life" value={actor.life} max={actor.max_life} />
    </div>
  );
}
