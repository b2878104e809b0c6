/** Each side's life and power over a finished fight. */

import { useMemo, useState } from "preact/hooks";
import { SideName } from "../widgets/name.tsx";
import { classes, figure, total } from "../widgets/words.ts";
import type { Playhead } from "./playhead.ts";
import type { Scene } from "./scene.ts";
import type { Timeline } from "./timeline.ts";

const MOST_SAMPLES = 300;
const WIDTH = 300;
const HEIGHT = 100;

type Series = Timeline["drawing"]["series"][number];

const sumOf = (series: Series, { state }: Scene, side: number) =>
  total(
    state.fighters.filter((sheet) => sheet.side === side).map((sheet) => series.of(sheet, state)),
  );

function samplesOf(timeline: Timeline): Scene[] {
  const last = timeline.head.value.seq;
  const count = Math.min(last, MOST_SAMPLES);
  return Array.from({ length: count }, (_, index) =>
    timeline.sceneAt(1 + Math.round((index * (last - 1)) / (count - 1))),
  );
}

export function Charts({ playhead, mine }: { playhead: Playhead; mine?: number }) {
  const { timeline } = playhead;
  const { sides, result } = timeline.head.value;
  const samples = useMemo(() => samplesOf(timeline), [timeline]);
  // In a crowd two sides are drawn boldly: the winner, and one other that the reader picks.
  const byPlace = sides.toSorted(
    (one, other) => (result?.places[one.side] ?? 0) - (result?.places[other.side] ?? 0),
  );
  const [best = 0, second = 1] = byPlace.map(({ side }) => side);
  const [rival, setRival] = useState(mine === undefined || mine === best ? second : mine);
  const bold = sides.length > 2 ? [best, rival] : [0, 1];
  return (
    <section class="panel charts" aria-label="Charts">
      {timeline.drawing.series.map((series) => (
        <Chart
          key={series.name}
          series={series}
          samples={samples}
          bold={bold}
          playhead={playhead}
        />
      ))}
      {sides.length > 2 && (
        <label>
          Compare the first with{" "}
          <select
            value={rival}
            onChange={({ currentTarget }) => setRival(Number(currentTarget.value))}
          >
            {byPlace.slice(1).map(({ side, name }) => (
              <option key={side} value={side}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
    </section>
  );
}

interface ChartProps {
  series: Series;
  samples: Scene[];
  bold: number[];
  playhead: Playhead;
}

function Chart({ series, samples, bold, playhead }: ChartProps) {
  const scene = playhead.scene.value;
  const last = playhead.timeline.head.value.seq;
  const across = (seq: number) => ((seq - 1) / (last - 1)) * WIDTH;
  const { top, paths } = useMemo(() => {
    const values = scene.sides.map(({ side }) =>
      samples.map((sample) => sumOf(series, sample, side)),
    );
    const top = Math.max(1, ...values.flat());
    const down = (value: number) => (HEIGHT * (1 - value / top)).toFixed(1);
    const path = (line: number[]) =>
      `M0 ${down(line[0] ?? 0)}${samples.map(({ seq }, index) => `H${across(seq).toFixed(1)}V${down(line[index] ?? 0)}`).join("")}`;
    return { top, paths: values.map(path) };
  }, [series, samples]);
  const seek = ({ clientX, currentTarget }: MouseEvent) => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    playhead.playing.value = false;
    playhead.seek(1 + Math.round(((clientX - left) / width) * (last - 1)));
  };
  return (
    <figure class="chart">
      <figcaption>
        <h2>{series.name}</h2>
        <small>0 to {figure(Math.round(top))}</small>
      </figcaption>
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`${series.name} of each side over the fight`}
        onPointerUp={seek}
      >
        <path class="grid" d={`M0 0H${WIDTH}M0 ${HEIGHT / 2}H${WIDTH}M0 ${HEIGHT}H${WIDTH}`} />
        {paths.map(
          (path, side) => !bold.includes(side) && <path key={side} class="faint" d={path} />,
        )}
        {bold.map((side, rank) => (
          <path key={side} class={classes("bold", `side-${rank}`)} d={paths[side]} />
        ))}
        <path class="cursor" d={`M${across(scene.seq)} 0V${HEIGHT}`} />
      </svg>
      {bold.map((side, rank) => (
        <p key={side} class={`key side-${rank}`}>
          <SideName scene={scene} side={side} />{" "}
          <b>{figure(Math.round(sumOf(series, scene, side)))}</b>
        </p>
      ))}
    </figure>
  );
}
