import type { Outbox } from "./outbox.ts";
import { Timer } from "./platform.ts";
import type { Queue, Rematch } from "./protocol.generated.ts";

const REQUEUE_MS = 3_000;

interface TicketListener {
  queued(): void;
  matched(fight: string): void;
  failed(error: Error): void;
}

/** An idempotent request for a fight, repeated since a restart loses tickets. */
export class Ticket {
  accepted = false;
  refusal: Error | undefined;
  private readonly again = new Timer();
  private withdraw: (() => void) | undefined;

  constructor(
    private readonly request: Queue | Rematch,
    private readonly outbox: Outbox,
    private readonly listener: TicketListener,
  ) {}

  send(): void {
    this.drop();
    this.withdraw = this.outbox.post(this.request, {
      answered: ({ fight }) => {
        this.accepted = true;
        this.again.set(REQUEUE_MS, () => this.send());
        if (fight) this.listener.matched(fight);
        else this.listener.queued();
      },
      failed: (error) => {
        this.refusal = error;
        this.listener.failed(error);
      },
    });
  }

  drop(): void {
    this.again.clear();
    this.withdraw?.();
  }
}

/** A key need only differ from the same player's others, so it needs no `crypto`. */
export function newKey(): string {
  const digits = () => Math.random().toString(36).slice(2);
  return `${Date.now().toString(36)}-${digits()}${digits()}`;
}
