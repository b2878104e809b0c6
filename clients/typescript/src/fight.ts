import { Emitter } from "./emitter.ts";
import { Disconnected, refusedAs, StreamError } from "./errors.ts";
import type { Action, FightEvent } from "./messages.ts";
import type { Outbox } from "./outbox.ts";
import { type Prompt, TrackedPrompt } from "./prompt.ts";
import type * as wire from "./protocol.generated.ts";
import { Seat } from "./seat.ts";

const MAX_KEPT_EVENTS = 100_000;
const FORGOTTEN_AT_ONCE = 1_000;

type Data = Record<string, unknown>;

/** An event, its number, and when it happened in Unix time. */
export interface Moment {
  readonly event: FightEvent;
  readonly seq: number;
  readonly atMs: number;
}

interface Topics {
  event: Moment;
  /** The open prompts, whenever one opens, closes or is renewed. */
  prompts: readonly Prompt[];
  private: Data | undefined;
  /** The fight has been parked, or carries on. */
  parked: boolean;
  /** These two also come after the fight's end. */
  emote: wire.Emote;
  rematchSides: readonly number[];
  /** The clocks have been set, stopped or started. */
  clocks: readonly wire.TimeLeft[];
  offline: readonly number[];
  /** The fight can no longer be followed. */
  failed: Error;
}

/** One fight, as a player or a viewer follows it. From `Client.play`, `matched` or `watch`. */
export interface LiveFight {
  readonly id: string;
  readonly mode: string;
  readonly sides: readonly wire.Side[];
  /** The player's own side. Undefined for a viewer. */
  readonly side: number | undefined;
  /** Whether that side has forfeited or lost all its fighters. */
  readonly out: boolean;
  /** Whether the player's fight waits, with its clocks stopped, for a server with its rules. */
  readonly parked: boolean;
  /** Whether the fight is over, with that side among its winners. */
  readonly won: boolean;
  /** What only that side may see, such as its hand. */
  readonly private: Data | undefined;
  /** The options that the fight began with, if its mode has any. */
  readonly options: Data | undefined;
  /** Where a viewer came in. Undefined if the fight is followed from its first event. */
  readonly snapshot: wire.Snapshot | undefined;
  /** The events so far, after the snapshot if there is one. Read these, then listen for more. */
  readonly moments: readonly Moment[];
  /** The number of the latest event. */
  readonly seq: number;
  /** The `fight_ended` event, once it has come. */
  readonly result: FightEvent | undefined;
  readonly openPrompts: readonly Prompt[];
  /** The players who are on the clock, with the time that they have left now. */
  readonly clocks: readonly wire.TimeLeft[];
  /** Each side's bank as of its last action, if the fight has banks. */
  readonly banksMs: readonly number[] | undefined;
  /** The other sides whose players are not connected. Only a player is told. */
  readonly offline: readonly number[];
  /** The sides that wait for a rematch. */
  readonly rematchSides: readonly number[];
  /** Set it to hear no more of the other players' emotes. */
  muted: boolean;
  /** Returns a function that removes the listener. */
  on<Topic extends keyof Topics>(
    topic: Topic,
    listener: (value: Topics[Topic]) => void,
  ): () => void;
  /** All of `moments` and then each new one, at the reader's own pace, up to `fight_ended`. */
  events(): AsyncIterable<Moment>;
  /** Each prompt, until the end or the side is out. An unanswered one comes again if repeated. */
  prompts(): AsyncIterable<Prompt>;
  /** Wait for `fight_ended`. */
  finished(): Promise<FightEvent>;
  /** The finished fight as lists show it, with each side's `rating_changes` and `ratings`. */
  row(): Promise<wire.FightRow>;
  emote(emote: wire.SendEmote["emote"]): Promise<void>;
  /** The content that this fight began with. */
  catalog(): Promise<Data>;
  /** Leave an action for a fighter's next turn, or with null withdraw it. */
  order(fighter: string, action: Action | null): Promise<void>;
  autopilot(on: boolean): Promise<void>;
  /** Give up. It does nothing if the side is already out or the fight is over. */
  forfeit(): Promise<void>;
  /** Stop following. Whoever still waits on this fight gets `Disconnected`. */
  unwatch(): void;
}

export class FollowedFight implements LiveFight {
  mode = "";
  sides: readonly wire.Side[] = [];
  private: Data | undefined;
  options: Data | undefined;
  snapshot: wire.Snapshot | undefined;
  readonly moments: Moment[] = [];
  seq = 0;
  parked = false;
  result: FightEvent | undefined;
  openPrompts: readonly TrackedPrompt[] = [];
  rematchSides: readonly number[] = [];
  muted = false;
  offline: readonly number[] = [];
  private reading: wire.ClockReading | undefined;
  private readAt = 0;
  private readonly emitter = new Emitter<Topics>();
  private readonly latestPrompts = new Map<string, TrackedPrompt>();
  private readonly seat: Seat;
  private mark: number | null = null;
  private subscribed = true;
  private withdrawWatch: (() => void) | undefined;

  constructor(
    readonly id: string,
    private readonly outbox: Outbox,
    player: string | null,
    readonly fromStart: boolean,
  ) {
    this.seat = new Seat(player);
  }

  get side() {
    return this.seat.side;
  }

  get won() {
    const winners = (this.result?.winners ?? [this.result?.winner]) as unknown[];
    return this.side !== undefined && winners.includes(this.side);
  }

  get clocks() {
    const spent = Math.max(0, Date.now() - this.readAt);
    return (this.reading?.waiting ?? []).map((one) =>
      one.held ? one : { ...one, ms_left: Math.max(0, one.ms_left - spent) },
    );
  }

  get banksMs() {
    return this.reading?.banks_ms ?? undefined;
  }

  get out() {
    return this.seat.out;
  }

  on<Topic extends keyof Topics>(topic: Topic, listener: (value: Topics[Topic]) => void) {
    return this.emitter.on(topic, listener);
  }

  async *events() {
    for (let next = (this.snapshot?.seq ?? 0) + 1; !this.result || next <= this.seq; next++) {
      await this.emitter.until(() => next <= this.seq);
      const moment = this.moments[this.moments.length - 1 - (this.seq - next)];
      if (!moment) throw new StreamError(`fight ${this.id}: event ${next} is no longer kept`);
      yield moment;
    }
  }

  async *prompts() {
    const over = () => this.result || this.out;
    const fresh = () => this.openPrompts.find((prompt) => !prompt.yielded);
    while (!over()) {
      await this.emitter.until(() => over() || fresh());
      const prompt = fresh();
      if (!prompt) continue;
      prompt.yielded = true;
      yield prompt;
    }
  }

  finished() {
    return this.emitter.until(() => this.result);
  }

  async row() {
    return (await this.outbox.call({ type: "result", fight: this.id })).row;
  }

  async emote(emote: wire.SendEmote["emote"]) {
    await this.outbox.call({ type: "emote", fight: this.id, emote });
  }

  async catalog() {
    return (await this.outbox.call({ type: "catalog", fight: this.id })).catalog;
  }

  async order(fighter: string, action: Action | null) {
    await this.outbox.call({ type: "order", fight: this.id, fighter, action, after: this.seq });
  }

  async autopilot(on: boolean) {
    await this.outbox.call({ type: "autopilot", fight: this.id, on });
  }

  async forfeit() {
    try {
      await this.outbox.call({ type: "forfeit", fight: this.id });
    } catch (error) {
      if (!refusedAs(error, "stale", "illegal")) throw error;
    }
  }

  unwatch() {
    if (!this.followed) return;
    this.stop(new Disconnected(`fight ${this.id} is no longer watched`));
    // This can fail only with the socket, which also ends the subscription.
    this.outbox.call({ type: "unwatch", fight: this.id }).catch(() => {});
  }

  get followed(): boolean {
    return !(this.result || this.emitter.failure);
  }

  /** A fight is handed out only once its mode and sides are known. */
  async ready(): Promise<LiveFight> {
    await this.emitter.until(() => this.seq > 0);
    return this;
  }

  /** Request the missing events. Messages before the reply are stale, and are ignored. */
  subscribe(): void {
    if (!(this.subscribed && this.followed)) return;
    this.subscribed = false;
    const after = this.seq || this.fromStart ? this.seq : null;
    this.withdrawWatch = this.outbox.post(
      { type: "watch", fight: this.id, after, mark: this.mark },
      { answered: (reply) => this.resume(reply), failed: (error) => this.fail(error) },
    );
  }

  onMessage(
    message:
      | wire.Events
      | wire.Prompt
      | wire.PromptClosed
      | wire.Parked
      | wire.Private
      | wire.Clocks
      | wire.Presence,
  ): void {
    if (!(this.subscribed && this.followed)) return;
    if (message.type === "events" || message.type === "prompt") this.setParked(false);
    if (message.type === "parked") this.setParked(message.parked);
    else if (message.type === "events") this.onEvents(message);
    else if (message.type === "prompt") this.onPrompt(message);
    else if (message.type === "clocks") this.setClocks(message.clocks);
    else if (message.type === "presence") this.onPresence(message);
    else if (message.type === "private") this.onPrivate(message);
    else this.closePrompts((prompt) => prompt.number === message.prompt);
  }

  onNotice(message: wire.Emote | wire.RematchAsked): void {
    if (message.type === "rematch_asked") {
      this.rematchSides = message.sides;
      this.emitter.emit("rematchSides", message.sides);
    } else if (!this.muted || message.side === this.side) this.emitter.emit("emote", message);
  }

  fail(failure: Error): void {
    if (!this.followed) return;
    this.stop(failure);
    this.emitter.emit("failed", failure);
  }

  private stop(why: Error): void {
    this.withdrawWatch?.();
    this.emitter.fail(why);
    this.closePrompts();
  }

  private resume(reply: wire.Ok | wire.Snapshot): void {
    this.subscribed = true;
    if (reply.type === "snapshot") {
      this.snapshot = reply;
      this.mode = reply.mode;
      this.sides = reply.sides;
      this.options = reply.options ?? undefined;
      this.seq = reply.seq;
      this.mark = reply.mark ?? null;
      this.result = (reply.result as FightEvent | null) ?? undefined;
      this.seat.find(reply.sides);
      this.emitter.notify();
    }
    this.setParked(false);
    this.setClocks(undefined);
    if (this.offline.length) this.setOffline([]);
    this.closePrompts(); // The server resends those that are still open.
  }

  private setParked(parked: boolean): void {
    if (parked === this.parked) return;
    this.parked = parked;
    if (parked) {
      this.closePrompts();
      this.setClocks(undefined);
    }
    this.emitter.emit("parked", parked);
  }

  private onEvents({ seq, at_ms: atMs, events, mark, clocks }: wire.Events): void {
    if (seq !== this.seq + 1) {
      this.fail(new StreamError(`fight ${this.id}: event ${seq} came after ${this.seq}`));
      return;
    }
    this.mark = mark ?? null;
    for (const event of events as FightEvent[]) {
      if (!this.followed) return;
      if (event.type === "fight_started") {
        this.mode = event.mode as string;
        this.sides = event.sides as wire.Side[];
        this.options = event.options as Data | undefined;
      }
      if (event.type === "fight_ended") this.result = event;
      this.seat.track(event);
      if (this.moments.length >= MAX_KEPT_EVENTS) this.moments.splice(0, FORGOTTEN_AT_ONCE);
      const moment = { event, seq: ++this.seq, atMs };
      this.moments.push(moment);
      this.emitter.emit("event", moment);
    }
    this.setClocks(clocks ?? undefined);
    if (this.result || this.out) this.closePrompts();
    else this.promptsChanged();
  }

  private onPrivate({ view }: wire.Private): void {
    this.private = view ?? undefined;
    this.emitter.emit("private", this.private);
  }

  private setClocks(reading: wire.ClockReading | undefined): void {
    if (reading === this.reading) return;
    this.reading = reading;
    this.readAt = Date.now();
    this.emitter.emit("clocks", this.clocks);
  }

  private onPresence({ side, online }: wire.Presence): void {
    const others = this.offline.filter((each) => each !== side);
    this.setOffline(online ? others : [...others, side]);
  }

  private setOffline(sides: readonly number[]): void {
    this.offline = sides;
    this.emitter.emit("offline", sides);
  }

  private onPrompt(message: wire.Prompt): void {
    const known = this.latestPrompts.get(message.fighter);
    if (known?.number === message.prompt) {
      known.renew(message);
    } else if (!known || known.number < message.prompt) {
      if (known) known.active = false;
      const fight = { seq: () => this.seq, promptsChanged: () => this.promptsChanged() };
      this.latestPrompts.set(message.fighter, new TrackedPrompt(message, this.outbox, fight));
    }
    this.promptsChanged(known?.number === message.prompt && known.open);
  }

  private closePrompts(which = (_: Prompt) => true): void {
    for (const prompt of this.latestPrompts.values()) if (which(prompt)) prompt.active = false;
    this.promptsChanged();
  }

  private promptsChanged(renewed = false): void {
    const open = [...this.latestPrompts.values()].filter((prompt) => prompt.open);
    const before = this.openPrompts;
    const same = open.length === before.length && open.every((each, at) => each === before[at]);
    if (same && !renewed) return;
    this.openPrompts = open;
    this.emitter.emit("prompts", open);
  }
}
