/** A replay's controls: pause, step, scrub and speed. */

import { Icon } from "../art/icon.tsx";
import { minutesAndSeconds } from "../widgets/words.ts";
import type { Playhead } from "./playhead.ts";

const SPEEDS = [0.5, 1, 2, 4, 16];

export function ReplayControls({ playhead }: { playhead: Playhead }) {
  const { timeline, playing, speed } = playhead;
  const { seq } = playhead.scene.value;
  const last = timeline.head.value.seq;
  const toggle = () => {
    if (seq === last) playhead.seek(1);
    playing.value = seq === last || !playing.value;
  };
  const [icon, label] =
    seq === last
      ? (["again", "Watch again"] as const)
      : playing.value
        ? (["pause", "Pause"] as const)
        : (["play", "Play"] as const);
  return (
    <section class="panel replay-controls" aria-label="Replay controls">
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={`Event ${seq} of ${last}`}
        min={1}
        max={last}
        value={seq}
        style={{ "--share": (seq - 1) / (last - 1) }}
        onInput={({ currentTarget }) => {
          playing.value = false;
          playhead.seek(currentTarget.valueAsNumber);
        }}
      />
      <small>
        {minutesAndSeconds(timeline.timeOf(seq))} / {minutesAndSeconds(timeline.timeOf(last))}
      </small>
      <button
        type="button"
        class="button round"
        aria-label="Step back"
        onClick={() => playhead.step(-1)}
      >
        <Icon name="back" />
      </button>
      <button type="button" class="button round primary" aria-label={label} onClick={toggle}>
        <Icon name={icon} />
      </button>
      <button
        type="button"
        class="button round"
        aria-label="Step forward"
        onClick={() => playhead.step(1)}
      >
        <Icon name="forward" />
      </button>
      <select
        aria-label="Speed"
        value={speed.value}
        onChange={({ currentTarget }) => (speed.value = Number(currentTarget.value))}
      >
        {SPEEDS.map((factor) => (
          <option key={factor} value={factor}>
            {factor}×
          </option>
        ))}
      </select>
    </section>
  );
}
