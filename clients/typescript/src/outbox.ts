import { backoffMs } from "./backoff.ts";
import { Disconnected, FracasError, ServerError } from "./errors.ts";
import { type Frame, pack, type Reply } from "./messages.ts";
import { Timer } from "./platform.ts";
import type * as wire from "./protocol.generated.ts";

const MAX_IN_FLIGHT = 64;
const MAX_UNANSWERED = 1024;
const MAX_ID = 2 ** 31 - 1;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const PASSING_ERRORS = ["unavailable", "rate_limited"];

/** Callbacks, not a promise: a reply must take effect before the message behind it is read. */
interface Asker<Answer> {
  answered(reply: Answer): void;
  failed(error: Error): void;
}

interface Letter {
  frame: Frame;
  asker: Asker<never>;
  stage: "ready" | "sent" | "resting";
  refusals: number;
  lastRefusal?: ServerError;
  rest: Timer;
  expiry: Timer;
}

/** Unanswered requests. Each is sent again on every new socket, which the protocol makes safe. */
export class Outbox {
  private readonly letters = new Map<number, Letter>();
  private lastId = 0;
  private send: ((frame: Frame) => void) | undefined;
  private failure: Error | undefined;

  constructor(private readonly patienceMs: number) {}

  ask<Request extends wire.ClientMessage>(request: Request): Promise<Reply<Request["type"]>> {
    return new Promise((answered, failed) => this.post(request, { answered, failed }));
  }

  /** Returns how to withdraw the request: it is not sent again, and `asker` hears nothing. */
  post<Request extends wire.ClientMessage>(
    request: Request,
    asker: Asker<Reply<Request["type"]>>,
  ): () => void {
    const id = (this.lastId % MAX_ID) + 1;
    this.lastId = id;
    let frame: Frame;
    try {
      if (this.failure) throw this.failure;
      if (this.letters.size >= MAX_UNANSWERED) {
        throw new FracasError(`${MAX_UNANSWERED} requests are already unanswered`);
      }
      frame = pack({ ...request, id });
    } catch (error) {
      asker.failed(error as Error);
      return () => {};
    }
    const [rest, expiry] = [new Timer(), new Timer()];
    const letter: Letter = { frame, asker, stage: "ready", refusals: 0, rest, expiry };
    this.letters.set(id, letter);
    if (this.send) this.startExpiry(id, letter);
    this.flush();
    return () => void this.take(id);
  }

  answer(id: number, reply: wire.ServerMessage): void {
    const letter = this.letters.get(id);
    if (!letter) return;
    if (reply.type !== "error") {
      this.take(id)?.answered(reply as never);
      return;
    }
    letter.lastRefusal = new ServerError(reply.code, reply.message);
    const pauseMs = (reply.retry_ms ?? 0) + backoffMs(letter.refusals++);
    if (!PASSING_ERRORS.includes(reply.code) || pauseMs > this.patienceMs) {
      this.take(id)?.failed(letter.lastRefusal);
      return;
    }
    letter.stage = "resting";
    letter.rest.set(pauseMs, () => {
      letter.stage = "ready";
      this.flush();
    });
  }

  open(send: (frame: Frame) => void): void {
    this.send = send;
    for (const [id, letter] of this.letters) this.startExpiry(id, letter);
    this.flush();
  }

  /** The socket is gone, and with it any reply that was on its way. */
  suspend(): void {
    this.send = undefined;
    for (const letter of this.letters.values()) {
      letter.expiry.clear();
      if (letter.stage === "sent") letter.stage = "ready";
    }
  }

  close(failure: Error): void {
    this.suspend();
    this.failure = failure;
    for (const id of [...this.letters.keys()]) this.take(id)?.failed(failure);
  }

  /** It runs only while there is a socket. How long to wait for one is the link's business. */
  private startExpiry(id: number, letter: Letter): void {
    letter.expiry.set(Math.min(this.patienceMs, LONGEST_TIMER_MS), () => {
      const silence = new Disconnected(`no answer came in ${this.patienceMs / 1000} seconds`);
      this.take(id)?.failed(letter.lastRefusal ?? silence);
    });
  }

  private take(id: number): Asker<never> | undefined {
    const letter = this.letters.get(id);
    this.letters.delete(id);
    letter?.rest.clear();
    letter?.expiry.clear();
    this.flush();
    return letter?.asker;
  }

  private flush(): void {
    if (!this.send) return;
    for (const letter of [...this.letters.values()].slice(0, MAX_IN_FLIGHT)) {
      if (letter.stage !== "ready") continue;
      letter.stage = "sent";
      this.send(letter.frame);
    }
  }
}
