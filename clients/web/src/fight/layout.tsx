/** A fight's stage, replay controls and log, wherever its events come from. */

import type { ComponentChildren, Ref } from "preact";
import { titleOf } from "../app/viewer.ts";
import type { Shapes, StageProps } from "../modes/drawing.ts";
import { hasDrawing } from "../modes/index.ts";
import { Table } from "../widgets/table.tsx";
import { Charts } from "./charts.tsx";
import { Log } from "./log.tsx";
import type { Playhead } from "./playhead.ts";
import { ReplayControls } from "./replay-controls.tsx";

interface Props {
  playhead: Playhead;
  stage: StageProps<Shapes>;
  /** The heading's buttons. */
  actions: ComponentChildren;
  /** The first panels beside the stage. */
  children: ComponentChildren;
  root?: Ref<HTMLDivElement>;
}

export function FightLayout({ playhead, stage, actions, children, root }: Props) {
  const { drawing, started } = playhead.timeline;
  const drawn = hasDrawing(started.mode);
  const over = playhead.replaying.value;
  return (
    <div ref={root} class={`fight mode-${drawn ? started.mode : "plain"}`}>
      <header class="heading">
        <h1>{titleOf(started.mode)}</h1>
        {over ? <span class="tag">Replay</span> : <span class="tag live">Live</span>}
        {actions}
      </header>
      <div class="centre">
        <div class="stage">
          <drawing.Stage {...stage} />
        </div>
        {over && <ReplayControls playhead={playhead} />}
        {over &&
          (drawn ? (
            <Charts playhead={playhead} mine={stage.mine} />
          ) : (
            <small>This mode has no drawing, so its sheets do not follow the replay.</small>
          ))}
      </div>
      <div class="sidebar">
        {children}
        {drawing.Aside && <drawing.Aside {...stage} />}
        <Facts title="Options" fields={started.options} />
        <Log key={playhead.seeks.value} playhead={playhead} catalog={stage.catalog} />
      </div>
    </div>
  );
}

export function Facts({ title, fields }: { title: string; fields?: object }) {
  if (!fields) return null;
  return (
    <section class="panel" aria-label={title}>
      <h2>{title}</h2>
      <Table fields={fields} />
    </section>
  );
}
