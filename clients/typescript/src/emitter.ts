import { report } from "./platform.ts";

/** An event emitter that also lets callers wait until a condition holds. */
export class Emitter<Topics> {
  failure: Error | undefined;
  private readonly listeners: { [Topic in keyof Topics]?: Set<(value: Topics[Topic]) => void> } =
    {};
  private waiting: (() => void)[] = [];

  on<Topic extends keyof Topics>(topic: Topic, listener: (value: Topics[Topic]) => void) {
    const listeners = this.listeners[topic] ?? new Set();
    this.listeners[topic] = listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  /** A listener that throws is reported, and disturbs neither the others nor the stream. */
  emit<Topic extends keyof Topics>(topic: Topic, value: Topics[Topic]): void {
    const listeners = this.listeners[topic];
    for (const listener of [...(listeners ?? [])]) {
      try {
        if (listeners?.has(listener)) listener(value);
      } catch (error) {
        report(error);
      }
    }
    this.notify();
  }

  /** Make every `until` test its condition again. */
  notify(): void {
    for (const resume of this.waiting.splice(0)) resume();
  }

  /** Reject all who wait, now or later, with this error or an earlier one. */
  fail(failure: Error): void {
    this.failure ??= failure;
    this.notify();
  }

  async until<Found>(find: () => Found | false | null | undefined): Promise<Found> {
    for (;;) {
      const found = find();
      if (found) return found;
      if (this.failure) throw this.failure;
      await new Promise<void>((resume) => this.waiting.push(resume));
    }
  }
}
