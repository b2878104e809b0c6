/** The moment of a timeline that is on show, and the clock that moves it on. */

import { batch, signal } from "@preact/signals";
import type { Scene } from "./scene.ts";
import type { Moment, Timeline } from "./timeline.ts";

const TICK_MS = 40;
/** How many past events keep their animations on the stage. */
const CUES_KEPT = 16;

export class Playhead {
  readonly scene;
  /** The latest events that had something to show, oldest first. A jump leaves only the one jumped to. */
  readonly cues = signal<Moment[]>([]);
  readonly playing = signal(true);
  readonly speed = signal(1);
  /** False while a live fight is being caught up with, and true from its end on. */
  readonly replaying;
  /** Counts the calls of `seek`. */
  readonly seeks = signal(0);
  private time = 0;

  /**
   * A live fight plays faster the further behind it is: twice as fast when `lagMs` behind.
   * So any backlog clears in a few seconds. A replay has no `lagMs`, and keeps its speed.
   */
  constructor(
    readonly timeline: Timeline,
    private readonly lagMs?: number,
  ) {
    this.scene = signal(timeline.sceneAt(1));
    this.replaying = signal(lagMs === undefined);
  }

  /** Keeps time until the returned function is called. */
  run(): () => void {
    let last = performance.now();
    const timer = setInterval(() => {
      const now = performance.now();
      if (this.playing.value) this.advance(now - last);
      last = now;
    }, TICK_MS);
    return () => clearInterval(timer);
  }

  seek(wanted: number): void {
    const { timeline } = this;
    const seq = Math.max(1, Math.min(wanted, timeline.head.value.seq));
    this.time = timeline.timeOf(seq);
    batch(() => {
      this.seeks.value++;
      this.cues.value = [...timeline.moments(timeline.sceneAt(Math.max(1, seq - 1)), seq)];
      this.show(timeline.sceneAt(seq));
    });
  }

  /** Pauses on the next or the previous event that has something to show. */
  step(direction: 1 | -1): void {
    const last = this.timeline.head.value.seq;
    let seq = this.scene.value.seq + direction;
    while (seq > 1 && seq < last && this.timeline.dwell(seq) === 0) seq += direction;
    this.playing.value = false;
    this.seek(seq);
  }

  private advance(elapsed: number): void {
    const { timeline } = this;
    const last = timeline.head.value.seq;
    const behind = this.replaying.value ? 0 : Math.max(0, timeline.timeOf(last) - this.time);
    const speedUp = 1 + behind / (this.lagMs ?? 1);
    const end = timeline.timeOf(last) + timeline.dwell(last);
    this.time = Math.min(this.time + elapsed * this.speed.value * speedUp, end);
    let seq = this.scene.value.seq;
    while (seq < last && timeline.timeOf(seq + 1) <= this.time) seq++;
    const played = [...timeline.moments(this.scene.value, seq)];
    const latest = played.at(-1);
    if (!latest) return;
    batch(() => {
      const staged = played.filter(({ event }) => timeline.drawing.dwell(event) > 0);
      this.cues.value = [...this.cues.value, ...staged].slice(-CUES_KEPT);
      this.show(latest.after);
    });
  }

  private show(scene: Scene): void {
    this.scene.value = scene;
    if (scene.result) this.replaying.value = true;
  }
}
