import { refusedAs } from "./errors.ts";
import type { Action } from "./messages.ts";
import type { Outbox } from "./outbox.ts";
import type * as wire from "./protocol.generated.ts";

/** One of the player's fighters must choose. It is kept up to date if the server repeats it. */
export interface Prompt {
  readonly number: number;
  readonly fighter: string;
  /** It follows the event of this number. */
  readonly seq: number;
  readonly sheet: Record<string, unknown>;
  readonly legal: readonly Action[];
  /** What only this player may see. */
  readonly view: Record<string, unknown> | undefined;
  /** Counts down. */
  readonly msLeft: number;
  /** Whether it still waits for an answer, as far as this client knows. */
  readonly open: boolean;
  /**
   * True once the action is on the server's disk; false if it came too late.
   * Rejects with the code `illegal` if the rules refuse it: the prompt is then open again.
   */
  act(action: Action): Promise<boolean>;
}

export class TrackedPrompt implements Prompt {
  /** False once the server has closed it, or has yet to confirm it after a resume. */
  active = true;
  yielded = false;
  private answers = 0;
  private receivedAt = Date.now();

  constructor(
    private message: wire.Prompt,
    private readonly outbox: Outbox,
    private readonly fight: { seq(): number; promptsChanged(): void },
  ) {}

  get number() {
    return this.message.prompt;
  }

  get fighter() {
    return this.message.fighter;
  }

  get seq() {
    return this.message.seq;
  }

  get sheet() {
    return this.message.sheet;
  }

  get legal() {
    return this.message.legal;
  }

  get view() {
    return this.message.view ?? undefined;
  }

  /** By the wall clock, which unlike `performance.now` runs on while a phone sleeps. */
  get msLeft() {
    return Math.max(0, this.message.ms_left - Math.max(0, Date.now() - this.receivedAt));
  }

  get open() {
    return this.active && this.answers === 0 && this.seq <= this.fight.seq();
  }

  async act(action: Action): Promise<boolean> {
    const { fight, prompt } = this.message;
    const acked = this.outbox.call({ type: "act", fight, prompt, action });
    this.answers++;
    this.fight.promptsChanged();
    try {
      await acked;
      return true;
    } catch (error) {
      if (refusedAs(error, "stale")) return false;
      this.answers--;
      this.fight.promptsChanged();
      throw error;
    }
  }

  renew(message: wire.Prompt): void {
    this.message = message;
    this.receivedAt = Date.now();
    this.active = true;
    this.yielded = false;
  }
}
