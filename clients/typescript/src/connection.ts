import { causeOf, Disconnected, type FracasError, ServerError } from "./errors.ts";
import { type Frame, pack, unpack } from "./messages.ts";
import { type Socket, type SocketClass, Timer } from "./platform.ts";
import type { Hello, ServerMessage } from "./protocol.generated.ts";

const SUBPROTOCOL = "fracas.v1.msgpack";
const DIAL_MS = 10_000;
const PROBE_MS = 3_000;
// Without an id, an error in reply to it would look like a pushed error.
const PING = { type: "ping", id: 0 } as const;

const CLOSE_CAUSES: Record<number, string> = {
  1008: "the server shut this client out for breaking its limits",
  1009: "a message was too big for the server",
  1012: "the server is restarting",
  1013: "the server is full",
  4003: "this player has signed in somewhere else",
  4004: "the server does not accept this sign-in",
};

interface Owner {
  /** Gets the `welcome` and all that follows it. */
  onMessage(message: ServerMessage): void;
  /** Called once, unless the owner closes the connection first. */
  lost(why: FracasError): void;
}

/** One socket, from its dial until it closes or falls silent. */
export class Connection {
  private socket: Socket | undefined;
  private heartbeatMs: number | undefined;
  private closed = false;
  private awaitingReply = false;
  private readonly nextPing = new Timer();
  private readonly deadline = new Timer();

  constructor(
    private readonly url: string,
    private readonly owner: Owner,
  ) {}

  async dial(WebSocket: SocketClass, makeHello: () => Promise<Hello>): Promise<void> {
    this.setDeadline(DIAL_MS);
    try {
      const hello = pack(await makeHello());
      if (this.closed) return;
      const socket = new WebSocket(this.url, [SUBPROTOCOL]);
      let fault = "is `fracas serve` running?";
      this.socket = socket;
      socket.binaryType = "arraybuffer";
      socket.addEventListener("open", () => this.send(hello));
      socket.addEventListener("message", ({ data }) => this.receive(data));
      socket.addEventListener("error", (event) => {
        if ("message" in event && event.message) fault = String(event.message);
      });
      socket.addEventListener("close", ({ code }) => this.lose(this.closeError(code, fault)));
    } catch (error) {
      this.lose(new Disconnected(`cannot connect to ${this.url}: ${causeOf(error)}`));
    }
  }

  send(frame: Frame): void {
    try {
      if (!this.closed) this.socket?.send(frame);
    } catch {
      // The socket is closing, and its close event will say why.
    }
  }

  /** Find out soon whether the socket still works: after a sleep it may only seem to. */
  probe(): void {
    if (this.heartbeatMs) this.send(pack(PING));
    this.setDeadline(PROBE_MS);
  }

  giveUp(waitedMs: number): void {
    this.lose(new Disconnected(`${this.url} gave no answer in ${waitedMs / 1000} seconds`));
    this.socket?.terminate?.();
  }

  close(): void {
    this.closed = true;
    this.nextPing.clear();
    this.deadline.clear();
    this.socket?.close();
  }

  private receive(frame: unknown): void {
    if (this.closed) return;
    let message: ServerMessage;
    try {
      message = unpack(frame);
    } catch (error) {
      this.lose(error as FracasError);
      return;
    }
    if (message.type === "welcome") {
      this.heartbeatMs = message.heartbeat_ms;
      this.pingEvery(message.heartbeat_ms);
    }
    const banned = message.type === "error" && message.code === "banned" && !("re" in message);
    if (this.heartbeatMs && !banned) {
      this.awaitingReply = false;
      this.deadline.clear();
      this.owner.onMessage(message);
    } else if (message.type === "error") {
      this.lose(new ServerError(message.code, message.message));
    }
  }

  /** Silence counts from a ping, not from the last message: a hidden page's timers run late. */
  private pingEvery(ms: number): void {
    this.nextPing.set(ms, () => {
      this.send(pack(PING));
      if (!this.awaitingReply) this.setDeadline(ms);
      this.pingEvery(ms);
    });
  }

  private setDeadline(ms: number): void {
    this.awaitingReply = true;
    this.deadline.set(ms, () => this.giveUp(ms));
  }

  private closeError(code: number | undefined, fault: string): Disconnected {
    const cause = code && CLOSE_CAUSES[code];
    if (cause) return new Disconnected(`${cause} (close code ${code})`, code);
    if (this.heartbeatMs) return new Disconnected("the server dropped the connection");
    return new Disconnected(`cannot reach ${this.url}: ${fault}`);
  }

  private lose(why: FracasError): void {
    if (this.closed) return;
    this.close();
    this.owner.lost(why);
  }
}
