/** A fight's events so far, with checkpoints so that any scene is quick to rebuild. */

import { signal } from "@preact/signals";
import type { AnyDrawing } from "../modes/drawing.ts";
import { type CommonEvent, type FightStarted, opening, type Scene, sceneAfter } from "./scene.ts";

const CHECKPOINT_EVERY = 64;

export interface Moment {
  event: CommonEvent;
  before: Scene;
  after: Scene;
}

export class Timeline {
  /** The scene after the last event. */
  readonly head;
  private readonly events: CommonEvent[];
  private readonly checkpoints: Scene[];
  /** When each event is shown, in milliseconds of playing at normal speed. */
  private readonly times = [0];

  constructor(
    readonly started: FightStarted,
    readonly drawing: AnyDrawing,
  ) {
    this.head = signal(opening(started));
    this.events = [started];
    this.checkpoints = [this.head.value];
  }

  append(event: CommonEvent): void {
    const before = this.head.peek();
    const scene = sceneAfter(before, event, this.drawing.apply);
    this.times.push(this.timeOf(before.seq) + this.dwell(before.seq));
    if (this.events.length % CHECKPOINT_EVERY === 0) this.checkpoints.push(scene);
    this.events.push(event);
    this.head.value = scene;
  }

  event(seq: number): CommonEvent {
    return this.events[seq - 1] as CommonEvent;
  }

  timeOf(seq: number): number {
    return this.times[seq - 1] as number;
  }

  /** For how many milliseconds an event is shown. */
  dwell(seq: number): number {
    const event = this.event(seq);
    return event.type === "fight_started" ? 700 : this.drawing.dwell(event);
  }

  sceneAt(seq: number): Scene {
    let scene = this.checkpoints[Math.floor((seq - 1) / CHECKPOINT_EVERY)] as Scene;
    while (scene.seq < seq) scene = this.step(scene);
    return scene;
  }

  /** The events after `start`, up to and including `last`. */
  *moments(start: Scene, last: number): Generator<Moment> {
    for (let before = start; before.seq < last; ) {
      const after = this.step(before);
      yield { event: this.event(after.seq), before, after };
      before = after;
    }
  }

  private step(scene: Scene): Scene {
    return sceneAfter(scene, this.event(scene.seq + 1), this.drawing.apply);
  }
}
