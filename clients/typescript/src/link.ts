import { backoffMs } from "./backoff.ts";
import { Connection } from "./connection.ts";
import { Disconnected, FracasError, refusedAs, StreamError } from "./errors.ts";
import { Outbox, RETRYABLE_ERRORS } from "./outbox.ts";
import { host, onForeground, type SocketClass, Timer } from "./platform.ts";
import type { Hello, ServerMessage, Welcome } from "./protocol.generated.ts";

const CONNECT_MS = 10_000;
const PATIENCE_MS = 300_000;
const FINAL_CLOSE_CODES = [1008, 1009, 4003, 4004];

export type LinkState = "connecting" | "online" | "reconnecting" | "closed";

export interface ConnectOptions {
  /** A new guest's name. */
  name?: string | undefined;
  /**
   * A guest's token, a studio's JWT or the backend's key. A function is called before each sign-in,
   * and once more, with `refused`, if the server turns its token down.
   */
  token?: string | undefined | ((refused: boolean) => string | Promise<string>);
  /** Only look: nobody is stored, and no other connection is replaced. */
  spectate?: boolean;
  /** How long to keep trying the first connection. Ten seconds; 0 tries once. */
  connectMs?: number;
  /**
   * How long to keep reconnecting, and repeating a request, unless the player has a live fight.
   * Five minutes; may be `Infinity`.
   */
  patienceMs?: number;
  /** For a host with no global `WebSocket`, such as Node 20: the `ws` package's. */
  WebSocket?: SocketClass;
}

interface Owner {
  /** Gets every welcome and push, in order. */
  onMessage(message: ServerMessage): void;
  changed(): void;
  inFight(): boolean;
}

/** A signed-in connection to the server that reconnects when its socket is lost. */
export class Link {
  state: LinkState = "connecting";
  failure: FracasError | undefined;
  readonly outbox: Outbox;
  private readonly WebSocket: SocketClass;
  private readonly patienceMs: number;
  private readonly redial = new Timer();
  private readonly stopWaking: () => void;
  private connection: Connection | undefined;
  private guestToken: string | undefined;
  private tokenRefused = false;
  private failures = 0;
  private lostAt = Date.now();

  constructor(
    private readonly url: string,
    private readonly options: ConnectOptions,
    private readonly owner: Owner,
  ) {
    if (!/^wss?:\/\//i.test(url)) {
      throw new FracasError(`"${url}" is not a URL like ws://127.0.0.1:8765/ws`);
    }
    this.patienceMs = options.patienceMs ?? PATIENCE_MS;
    if (!(this.patienceMs > 0)) throw new FracasError("patienceMs must be above 0");
    const WebSocket = options.WebSocket ?? host.WebSocket;
    if (!WebSocket) {
      throw new FracasError("there is no global WebSocket: pass the `ws` package's as `WebSocket`");
    }
    this.WebSocket = WebSocket;
    this.outbox = new Outbox(this.patienceMs, () => owner.inFight());
    this.stopWaking = onForeground(() => this.wake());
    this.dial();
  }

  wake(): void {
    if (this.state === "closed") return;
    this.failures = 0;
    this.lostAt = Date.now();
    if (this.connection) this.connection.probe();
    else this.dial();
  }

  close(why: FracasError): void {
    if (this.state === "closed") return;
    this.failure = why;
    this.stopWaking();
    this.redial.clear();
    this.connection?.close();
    this.setState("closed");
    this.outbox.close(why);
  }

  private dial(): void {
    this.redial.clear();
    const connection = new Connection(this.url, {
      onMessage: (message) => this.onMessage(connection, message),
      lost: (why) => this.lose(why),
    });
    this.connection = connection;
    void connection.dial(this.WebSocket, () => this.makeHello());
  }

  private async makeHello(): Promise<Hello> {
    const { name = null, spectate = false, token: given } = this.options;
    const token = typeof given === "function" ? await given(this.tokenRefused) : given;
    return { type: "hello", name, spectate, token: token || this.guestToken || null };
  }

  private onMessage(connection: Connection, message: ServerMessage): void {
    if (message.type === "welcome") this.signedIn(connection, message);
    else if ("re" in message && typeof message.re === "number") {
      this.outbox.answer(message.re, message);
    } else this.owner.onMessage(message);
  }

  private signedIn(connection: Connection, welcome: Welcome): void {
    this.guestToken = welcome.token ?? undefined;
    this.tokenRefused = false;
    this.failures = 0;
    this.owner.onMessage(welcome);
    if (this.state === "closed") return;
    this.outbox.open(connection);
    this.setState("online");
  }

  private lose(why: FracasError): void {
    this.connection = undefined;
    this.outbox.suspend();
    if (this.state === "online") this.lostAt = Date.now();
    const refreshable = typeof this.options.token === "function" && !this.tokenRefused;
    if (refreshable && refusedAs(why, "unauthorized")) {
      this.tokenRefused = true;
      this.dial();
    } else if (this.mayRedial(why)) {
      this.redial.set(backoffMs(this.failures++), () => this.dial());
      if (this.state === "online") this.setState("reconnecting");
    } else {
      this.close(why);
    }
  }

  private mayRedial(why: FracasError): boolean {
    if (why instanceof StreamError) return false;
    const firstMs = this.state === "connecting" ? (this.options.connectMs ?? CONNECT_MS) : Infinity;
    const late = Date.now() - this.lostAt >= Math.min(firstMs, this.patienceMs);
    if (late && !this.owner.inFight()) return false;
    if (why instanceof Disconnected) return !FINAL_CLOSE_CODES.includes(why.closeCode ?? 0);
    return refusedAs(why, "full", ...RETRYABLE_ERRORS);
  }

  private setState(state: LinkState): void {
    if (state === this.state) return;
    this.state = state;
    this.owner.changed();
  }
}
