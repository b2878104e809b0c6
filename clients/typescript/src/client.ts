import { Emitter } from "./emitter.ts";
import { Disconnected, ServerError } from "./errors.ts";
import { FollowedFight, type LiveFight } from "./fight.ts";
import { type ConnectOptions, Link, type LinkState } from "./link.ts";
import type { Reply, Request } from "./messages.ts";
import type * as wire from "./protocol.generated.ts";
import { newKey, Ticket } from "./ticket.ts";

const MAX_UNCLAIMED_FIGHTS = 64;
const MAX_REMEMBERED_FIGHTS = 1024;

/** What a player brings to a fight. The mode has a default for each. */
export interface Entry {
  loadout?: unknown;
  level?: number;
}

type QueueEntry = Entry & Pick<wire.Queue, "versus" | "party" | "party_size" | "key">;
type JoinEntry = Entry & Pick<wire.Join, "team">;
type RoomEntry = JoinEntry & Pick<wire.Create, "options" | "clock">;

/** The requests that change no state in the client. The others have their own methods. */
type Stateless =
  | "modes"
  | "lobbies"
  | "invitation"
  | "catalog"
  | "fights"
  | "history"
  | "leaderboard"
  | "result"
  | "export"
  | "start_fight"
  | "results"
  | "new_season"
  | "tournaments"
  | "tournament"
  | "enter"
  | "withdraw"
  | "create_tournament"
  | "cancel_tournament"
  | "erase"
  | "inspect"
  | "abort"
  | "void"
  | "ban"
  | "unban"
  | "rename"
  | "drain"
  | "reload"
  | "ping";

interface Topics {
  link: LinkState;
  lobby: wire.Lobby | undefined;
  room: wire.Room | undefined;
  /** A new fight of the player's: from the queue, a room or the studio's backend. */
  matched: LiveFight;
  /** The ticket or the room is gone, and no fight will come of it. */
  letdown: Error;
}

/**
 * Sign in: as a new guest, with a `token`, or only to `spectate`.
 *
 * Rejects if the server refuses, or cannot be reached in `connectMs`. From then on the client
 * reconnects, and repeats each request, for up to `patienceMs`, or while the player has a live fight.
 */
export function connect(url: string, options: ConnectOptions = {}): Promise<Client> {
  return Client.signIn(url, options);
}

export class Client {
  /** The latest sign-in: `player`, `name`, `token` and the player's `fights`. */
  welcome!: wire.Welcome;
  /** The other players who are waiting, while this one is in a queue for more than two. */
  lobby: wire.Lobby | undefined;
  /** The private room that the player sits in. */
  room: wire.Room | undefined;
  private readonly serverLink: Link;
  private readonly emitter = new Emitter<Topics>();
  private readonly fights = new Map<string, FollowedFight>();
  private ownFights: string[] = [];
  private readonly unclaimed: FollowedFight[] = [];
  private ticket: Ticket | undefined;
  /** Also true of a ticket that an earlier connection left, as before a page's reload. */
  private queued = false;
  private matchError: Error | undefined;
  private timesLeft = 0;

  private constructor(url: string, options: ConnectOptions) {
    this.serverLink = new Link(url, options, {
      onMessage: (message) => this.onMessage(message),
      changed: () => this.linkChanged(),
      inFight: () => this.ownFights.some((id) => this.fights.get(id)?.followed),
    });
  }

  /** @internal */
  static async signIn(url: string, options: ConnectOptions): Promise<Client> {
    const client = new Client(url, options);
    await client.emitter.until(() => client.link === "online");
    return client;
  }

  get link(): LinkState {
    return this.serverLink.state;
  }

  /** Why `link` is `closed`. */
  get failure(): Error | undefined {
    return this.serverLink.failure;
  }

  /** Returns a function that removes the listener. */
  on<Topic extends keyof Topics>(topic: Topic, listener: (value: Topics[Topic]) => void) {
    return this.emitter.on(topic, listener);
  }

  /** Test the link, or redial, now. Call it when an app returns; browsers need not. */
  wake(): void {
    this.serverLink.wake();
  }

  close(): void {
    this.serverLink.close(new Disconnected("the client is closed"));
  }

  /** Look something up, or act as the backend: `request({ type: "leaderboard", mode })`. */
  request<Type extends Stateless>(request: Request<Type> & { type: Type }): Promise<Reply<Type>> {
    const sent = { ...request } as Request<Stateless>;
    // The node is always named, since a retry may reach another.
    if (sent.type === "drain") sent.node ||= this.welcome.node ?? null;
    return this.serverLink.outbox.call(sent) as Promise<Reply<Type>>;
  }

  /** `queue`, then wait until `matched`. */
  async play(mode: string, entry: QueueEntry = {}): Promise<LiveFight> {
    await this.queue(mode, entry);
    return this.matched();
  }

  /**
   * Take a ticket, which the client keeps alive until it is matched or leaves.
   * With the `key` of a ticket that a reload has just ended, it takes that one's place.
   */
  queue(mode: string, entry: QueueEntry = {}): Promise<void> {
    return this.takeTicket({ ...entry, type: "queue", mode, key: entry.key ?? newKey() });
  }

  /** Ask to play a finished fight again, until all its players have. Then it is `matched`. */
  rematch(fight: string): Promise<void> {
    return this.takeTicket({ type: "rematch", fight });
  }

  private async takeTicket(request: wire.Queue | wire.Rematch): Promise<void> {
    this.startWaiting();
    const ticket = new Ticket(request, this.serverLink.outbox, {
      queued: () => this.emitter.notify(),
      matched: (fight) => {
        // The sign-in may have listed it, if the key was matched before this client began.
        this.ownFights = this.ownFights.filter((id) => id !== fight);
        this.addOwnFight(fight);
      },
      failed: (error) => (ticket.accepted ? this.failMatch(error) : this.stopWaiting()),
    });
    this.ticket = ticket;
    this.queued = true;
    ticket.send();
    await this.emitter.until(() => ticket.accepted || this.ticket !== ticket);
    const failure = ticket.refusal ?? this.failure;
    if (failure) throw failure;
  }

  /** Open a private room, whose `code` others `joinRoom` with. Then wait until `matched`. */
  createRoom(mode: string, entry: RoomEntry = {}): Promise<wire.Room> {
    return this.enter({ ...entry, type: "create", mode, key: newKey() });
  }

  joinRoom(code: string, entry: JoinEntry = {}): Promise<wire.Room> {
    return this.enter({ ...entry, type: "join", code });
  }

  /** Move to another team of the room. */
  chooseTeam(team: number): Promise<wire.Room> {
    return this.sitDown({ type: "choose_team", team });
  }

  /** As the host, start before the room is full. */
  async startRoom(): Promise<void> {
    await this.serverLink.outbox.call({ type: "start" });
  }

  /** Leave the queue, room or rematch. Gives the fight if it was too late for that. */
  leave(): Promise<LiveFight | undefined> {
    const latest = this.ownFights.at(-1);
    this.stopWaiting();
    return new Promise((resolve, failed) => {
      const answered = ({ fight }: wire.Ok) => {
        this.show(undefined, undefined);
        if (fight) this.addOwnFight(fight);
        const tooLate = this.ownFights.at(-1) === latest ? fight : this.ownFights.at(-1);
        if (!tooLate) this.timesLeft++;
        this.emitter.notify();
        resolve(tooLate ? this.fights.get(tooLate)?.ready() : undefined);
      };
      this.serverLink.outbox.post({ type: "leave" }, { answered, failed });
    });
  }

  /** The player's next fight. Rejects if the ticket or the room is gone, or on `leave`. */
  async matched(): Promise<LiveFight> {
    const before = this.timesLeft;
    const left = () => this.timesLeft > before && new Disconnected("the player has left");
    const next = await this.emitter.until(
      () => this.unclaimed.shift() ?? this.matchError ?? left(),
    );
    if (!(next instanceof Error)) return next.ready();
    this.matchError = undefined;
    throw next;
  }

  /**
   * Follow a fight, live or finished, from now or from its first event.
   * A player's own fight is always followed from its start, and its prompts come too.
   */
  watch(id: string, { fromStart = false } = {}): Promise<LiveFight> {
    const known = this.fights.get(id);
    if (known?.followed && (known.fromStart || !fromStart)) return known.ready();
    const fight = this.follow(id, fromStart || this.ownFights.includes(id));
    fight.subscribe();
    return fight.ready();
  }

  private onMessage(message: wire.ServerMessage): void {
    switch (message.type) {
      case "events":
      case "prompt":
      case "prompt_closed":
      case "parked":
      case "private":
      case "clocks":
      case "presence":
        this.fights.get(message.fight)?.onMessage(message);
        break;
      case "emote":
      case "rematch_asked":
        this.fights.get(message.fight)?.onNotice(message);
        break;
      case "welcome":
        this.resume(message);
        break;
      case "matched":
        // For a known fight, the server has started over from events that are already here.
        if (this.ownFights.includes(message.fight)) this.fights.get(message.fight)?.subscribe();
        else this.addOwnFight(message.fight, { subscribed: true });
        break;
      case "lobby":
        if (this.queued) this.show(message, undefined);
        break;
      case "room":
        this.show(undefined, message);
        break;
      case "error": // The room's fight could not start. A ticket is simply sent again.
        if (this.room) this.failMatch(new ServerError(message.code, message.message));
        break;
    }
  }

  private resume(welcome: wire.Welcome): void {
    this.welcome = welcome;
    if (this.link === "connecting") {
      this.ownFights.push(...welcome.fights.map((own) => own.fight));
      this.queued = Boolean(welcome.ticket);
    }
    for (const fight of this.fights.values()) fight.subscribe();
    for (const own of welcome.fights) this.addOwnFight(own.fight);
    this.ticket?.send();
    if (welcome.room) this.show(undefined, welcome.room);
    else if (this.room)
      this.failMatch(new ServerError("not_found", `room ${this.room.code} is gone`));
  }

  private linkChanged(): void {
    if (this.failure) {
      this.emitter.fail(this.failure);
      this.stopWaiting();
      for (const fight of this.fights.values()) fight.fail(this.failure);
    }
    this.emitter.emit("link", this.link);
  }

  /** Start following a fight that the player is in, unless it is already known. */
  private addOwnFight(id: string, { subscribed = false } = {}): void {
    if (this.ownFights.includes(id)) return;
    if (this.ownFights.push(id) > MAX_REMEMBERED_FIGHTS) this.ownFights.shift();
    const fight = this.follow(id, true);
    if (!subscribed) fight.subscribe();
    if (this.unclaimed.push(fight) > MAX_UNCLAIMED_FIGHTS) this.unclaimed.shift();
    this.stopWaiting();
    fight.ready().then(
      () => this.emitter.emit("matched", fight),
      (error) => this.failure || this.emitter.emit("letdown", error),
    );
  }

  private follow(id: string, fromStart: boolean): FollowedFight {
    this.fights.get(id)?.fail(new Disconnected(`fight ${id} is now followed from its start`));
    for (const each of this.fights.values()) if (!each.followed) this.fights.delete(each.id);
    const fight = new FollowedFight(id, this.serverLink.outbox, this.welcome.player, fromStart);
    this.fights.set(id, fight);
    return fight;
  }

  private enter(request: wire.Create | wire.Join): Promise<wire.Room> {
    this.startWaiting();
    return this.sitDown(request);
  }

  private sitDown(request: wire.Create | wire.Join | wire.ChooseTeam): Promise<wire.Room> {
    const latest = this.ownFights.at(-1);
    return new Promise((resolve, failed) => {
      const answered = (room: wire.Room) => {
        // Taking the last seat starts the fight, and `matched` may overtake this reply.
        if (this.ownFights.at(-1) === latest) this.show(undefined, room);
        resolve(room);
      };
      this.serverLink.outbox.post(request, { answered, failed });
    });
  }

  /** From here on, `matched` means the fight that this wait leads to. */
  private startWaiting(): void {
    this.unclaimed.length = 0;
    this.stopWaiting();
  }

  private stopWaiting(): void {
    this.ticket?.drop();
    this.ticket = this.matchError = undefined;
    this.queued = false;
    this.show(undefined, undefined);
    this.emitter.notify();
  }

  private failMatch(why: Error): void {
    this.stopWaiting();
    this.matchError = why;
    this.emitter.emit("letdown", why);
  }

  private show(lobby: wire.Lobby | undefined, room: wire.Room | undefined): void {
    const before = { lobby: this.lobby, room: this.room };
    this.lobby = lobby;
    this.room = room;
    if (lobby !== before.lobby) this.emitter.emit("lobby", lobby);
    if (room !== before.room) this.emitter.emit("room", room);
  }
}
