import { report } from "./platform.ts";

/** How an object that the network updates tells its listeners, and whoever waits on it. */
export class News<Topics> {
  failure: Error | undefined;
  private readonly listeners: { [Topic in keyof Topics]?: Set<(news: Topics[Topic]) => void> } = {};
  private waiting: (() => void)[] = [];

  on<Topic extends keyof Topics>(topic: Topic, listener: (news: Topics[Topic]) => void) {
    const listeners = this.listeners[topic] ?? new Set();
    this.listeners[topic] = listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  /** A listener that throws is reported, and disturbs neither the others nor the stream. */
  tell<Topic extends keyof Topics>(topic: Topic, news: Topics[Topic]): void {
    const listeners = this.listeners[topic];
    for (const listener of [...(listeners ?? [])]) {
      try {
        if (listeners?.has(listener)) listener(news);
      } catch (error) {
        report(error);
      }
    }
    this.stir();
  }

  /** Have every `until` look again. */
  stir(): void {
    for (const resume of this.waiting.splice(0)) resume();
  }

  /** Nothing will change any more: whoever waits gets the first such failure. */
  fail(failure: Error): void {
    this.failure ??= failure;
    this.stir();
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
