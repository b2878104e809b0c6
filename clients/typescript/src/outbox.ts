import { backoffMs } from "./backoff.ts";
import { Disconnected, FracasError, ServerError } from "./errors.ts";
import { type Frame, pack, type Reply } from "./messages.ts";
import { Timer } from "./platform.ts";
import type * as wire from "./protocol.generated.ts";

const MAX_IN_FLIGHT = 64;
const MAX_UNANSWERED = 1024;
const MAX_ID = 2 ** 31 - 1;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** An action with no answer gives its socket up. The wait doubles: the server may only be slow. */
const ACT_MS = 3_000;

export const RETRYABLE_ERRORS = ["unavailable", "rate_limited"];

/** Callbacks, not a promise: a reply must take effect before the message behind it is read. */
interface ReplyHandler<Answer> {
  answered(reply: Answer): void;
  failed(error: Error): void;
}

interface Carrier {
  send(frame: Frame): void;
  giveUp(waitedMs: number): void;
}

interface PendingRequest {
  frame: Frame;
  handler: ReplyHandler<never>;
  stage: "ready" | "sent" | "delayed";
  refusals: number;
  lastRefusal?: ServerError;
  /** How long an action may go unanswered on one socket. */
  waitMs: number | undefined;
  retry: Timer;
  expiry: Timer;
}

/** Unanswered requests. Each is sent again on every new socket, which the protocol makes safe. */
export class Outbox {
  private readonly requests = new Map<number, PendingRequest>();
  private lastId = 0;
  private carrier: Carrier | undefined;
  private failure: Error | undefined;

  constructor(
    private readonly patienceMs: number,
    private readonly inFight: () => boolean,
  ) {}

  call<Request extends wire.ClientMessage>(request: Request): Promise<Reply<Request["type"]>> {
    return new Promise((answered, failed) => this.post(request, { answered, failed }));
  }

  /** Returns a function that withdraws the request: it is not resent, and `handler` is not called. */
  post<Request extends wire.ClientMessage>(
    request: Request,
    handler: ReplyHandler<Reply<Request["type"]>>,
  ): () => void {
    const id = (this.lastId % MAX_ID) + 1;
    this.lastId = id;
    let frame: Frame;
    try {
      if (this.failure) throw this.failure;
      if (this.requests.size >= MAX_UNANSWERED) {
        throw new FracasError(`${MAX_UNANSWERED} requests are already unanswered`);
      }
      frame = pack({ ...request, id });
    } catch (error) {
      handler.failed(error as Error);
      return () => {};
    }
    const [retry, expiry] = [new Timer(), new Timer()];
    const waitMs = request.type === "act" ? ACT_MS : undefined;
    const pending: PendingRequest = {
      frame,
      handler,
      stage: "ready",
      refusals: 0,
      waitMs,
      retry,
      expiry,
    };
    this.requests.set(id, pending);
    if (this.carrier) this.startExpiry(id, pending);
    this.flush();
    return () => void this.take(id);
  }

  answer(id: number, reply: wire.ServerMessage): void {
    const pending = this.requests.get(id);
    if (!pending) return;
    if (reply.type !== "error") {
      this.take(id)?.answered(reply as never);
      return;
    }
    pending.lastRefusal = new ServerError(reply.code, reply.message);
    const pauseMs = (reply.retry_ms ?? 0) + backoffMs(pending.refusals++);
    if (!RETRYABLE_ERRORS.includes(reply.code) || (pauseMs > this.patienceMs && !this.inFight())) {
      this.take(id)?.failed(pending.lastRefusal);
      return;
    }
    pending.stage = "delayed";
    pending.retry.set(pauseMs, () => {
      pending.stage = "ready";
      this.flush();
    });
  }

  open(carrier: Carrier): void {
    this.carrier = carrier;
    for (const [id, pending] of this.requests) this.startExpiry(id, pending);
    this.flush();
  }

  /** The socket is gone, and with it any reply that was on its way. */
  suspend(): void {
    this.carrier = undefined;
    for (const pending of this.requests.values()) {
      pending.expiry.clear();
      if (pending.stage !== "sent") continue;
      pending.stage = "ready";
      pending.retry.clear();
    }
  }

  close(failure: Error): void {
    this.suspend();
    this.failure = failure;
    for (const id of [...this.requests.keys()]) this.take(id)?.failed(failure);
  }

  /** The timeout runs only while connected. `Link` limits how long a reconnection may take. */
  private startExpiry(id: number, pending: PendingRequest): void {
    pending.expiry.set(Math.min(this.patienceMs, LONGEST_TIMER_MS), () => {
      if (this.inFight()) return this.startExpiry(id, pending);
      const silence = new Disconnected(`no answer came in ${this.patienceMs / 1000} seconds`);
      this.take(id)?.failed(pending.lastRefusal ?? silence);
    });
  }

  private take(id: number): ReplyHandler<never> | undefined {
    const pending = this.requests.get(id);
    this.requests.delete(id);
    pending?.retry.clear();
    pending?.expiry.clear();
    this.flush();
    return pending?.handler;
  }

  private flush(): void {
    const { carrier } = this;
    if (!carrier) return;
    for (const pending of [...this.requests.values()].slice(0, MAX_IN_FLIGHT)) {
      if (pending.stage !== "ready") continue;
      pending.stage = "sent";
      carrier.send(pending.frame);
      const { waitMs } = pending;
      if (!waitMs) continue;
      pending.retry.set(waitMs, () => {
        pending.waitMs = waitMs * 2;
        carrier.giveUp(waitMs);
      });
    }
  }
}
