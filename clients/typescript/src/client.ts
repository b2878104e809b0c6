import { Disconnected, ServerError } from "./errors.ts";
import { FollowedFight, type LiveFight } from "./fight.ts";
import { type ConnectOptions, Link, type LinkState } from "./link.ts";
import type { Reply, Request } from "./messages.ts";
import { News } from "./news.ts";
import type * as wire from "./protocol.generated.ts";
import { newKey, Ticket } from "./ticket.ts";

const MAX_UNCLAIMED_FIGHTS = 64;
const MAX_REMEMBERED_FIGHTS = 1024;

/** What a player brings to a fight. The mode has a default for each. */
export interface Entry {
  loadout?: unknown;
  level?: number;
}

type QueueEntry = Entry & Pick<wire.Queue, "versus">;

/** The requests that leave nothing for the client to keep up. The others have methods. */
type Plain =
  | "modes"
  | "lobbies"
  | "catalog"
  | "fights"
  | "history"
  | "leaderboard"
  | "export"
  | "start_fight"
  | "results"
  | "erase"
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
 * Rejects at once if the server cannot be reached, or refuses. From then on the client reconnects,
 * and repeats each request, for up to `patienceMs`.
 */
export function connect(url: string, options: ConnectOptions = {}): Promise<Client> {
  return Client.signIn(url, options);
}

export class Client {
  /** The latest sign-in: `player`, `name`, `token` and the player's `fights`. */
  welcome!: wire.Welcome;
  /** Who waits with the player, while it is in a queue for more than two. */
  lobby: wire.Lobby | undefined;
  /** The private room that the player sits in. */
  room: wire.Room | undefined;
  private readonly line: Link;
  private readonly news = new News<Topics>();
  private readonly fights = new Map<string, FollowedFight>();
  private readonly ownFights: string[] = [];
  private readonly unclaimed: FollowedFight[] = [];
  private ticket: Ticket | undefined;
  /** Also true of a ticket that an earlier connection left, as before a page's reload. */
  private queued = false;
  private letdown: Error | undefined;
  private departures = 0;

  private constructor(url: string, options: ConnectOptions) {
    this.line = new Link(url, options, {
      hear: (message) => this.hear(message),
      changed: () => this.linkChanged(),
    });
  }

  /** @internal */
  static async signIn(url: string, options: ConnectOptions): Promise<Client> {
    const client = new Client(url, options);
    await client.news.until(() => client.link === "online");
    return client;
  }

  get link(): LinkState {
    return this.line.state;
  }

  /** Why `link` is `closed`. */
  get failure(): Error | undefined {
    return this.line.failure;
  }

  /** Returns how to stop listening. */
  on<Topic extends keyof Topics>(topic: Topic, listener: (news: Topics[Topic]) => void) {
    return this.news.on(topic, listener);
  }

  /** Test the link, or redial, now. Call it when an app returns; browsers need not. */
  wake(): void {
    this.line.wake();
  }

  close(): void {
    this.line.close(new Disconnected("the client is closed"));
  }

  /** Look something up, or act as the backend: `request({ type: "leaderboard", mode })`. */
  request<Type extends Plain>(request: Request<Type> & { type: Type }): Promise<Reply<Type>> {
    return this.line.outbox.ask(request as Request<Plain>) as Promise<Reply<Type>>;
  }

  /** `queue`, then wait until `matched`. */
  async play(mode: string, entry: QueueEntry = {}): Promise<LiveFight> {
    await this.queue(mode, entry);
    return this.matched();
  }

  /** Take a ticket, which the client keeps alive until it is matched or leaves. */
  async queue(mode: string, entry: QueueEntry = {}): Promise<void> {
    this.startWaiting();
    const ticket = new Ticket({ ...entry, type: "queue", mode, key: newKey() }, this.line.outbox, {
      queued: () => this.news.stir(),
      matched: (fight) => this.takeSeat(fight),
      failed: (error) => (ticket.accepted ? this.letDown(error) : this.stopWaiting()),
    });
    this.ticket = ticket;
    this.queued = true;
    ticket.present();
    await this.news.until(() => ticket.accepted || this.ticket !== ticket);
    const failure = ticket.refusal ?? this.failure;
    if (failure) throw failure;
  }

  /** Open a private room, whose `code` others `joinRoom` with. Then wait until `matched`. */
  createRoom(mode: string, entry: Entry = {}): Promise<wire.Room> {
    return this.enter({ ...entry, type: "create", mode, key: newKey() });
  }

  joinRoom(code: string, entry: Entry = {}): Promise<wire.Room> {
    return this.enter({ ...entry, type: "join", code });
  }

  /** As the host, start before the room is full. */
  async startRoom(): Promise<void> {
    await this.line.outbox.ask({ type: "start" });
  }

  /** Leave the queue or the room. Gives the fight if it was too late for that. */
  leave(): Promise<LiveFight | undefined> {
    const latest = this.ownFights.at(-1);
    this.stopWaiting();
    return new Promise((resolve, failed) => {
      const answered = ({ fight }: wire.Ok) => {
        this.show(undefined, undefined);
        if (fight) this.takeSeat(fight);
        const tooLate = this.ownFights.at(-1) === latest ? fight : this.ownFights.at(-1);
        if (!tooLate) this.departures++;
        this.news.stir();
        resolve(tooLate ? this.fights.get(tooLate)?.begun() : undefined);
      };
      this.line.outbox.post({ type: "leave" }, { answered, failed });
    });
  }

  /** The player's next fight. Rejects if the ticket or the room is gone, or on `leave`. */
  async matched(): Promise<LiveFight> {
    const before = this.departures;
    const left = () => this.departures > before && new Disconnected("the player has left");
    const next = await this.news.until(() => this.unclaimed.shift() ?? this.letdown ?? left());
    if (!(next instanceof Error)) return next.begun();
    this.letdown = undefined;
    throw next;
  }

  /**
   * Follow a fight, live or finished, from now or from its first event.
   * A player's own fight is always followed from its start, and its prompts come too.
   */
  watch(id: string, { fromStart = false } = {}): Promise<LiveFight> {
    const known = this.fights.get(id);
    if (known?.followed && (known.fromStart || !fromStart)) return known.begun();
    const fight = this.follow(id, fromStart || this.ownFights.includes(id));
    fight.subscribe();
    return fight.begun();
  }

  private hear(message: wire.ServerMessage): void {
    switch (message.type) {
      case "events":
      case "prompt":
      case "prompt_closed":
        this.fights.get(message.fight)?.hear(message);
        break;
      case "welcome":
        this.resume(message);
        break;
      case "matched":
        // For a known fight, the server has started over from events that are already here.
        if (this.ownFights.includes(message.fight)) this.fights.get(message.fight)?.subscribe();
        else this.takeSeat(message.fight, { subscribed: true });
        break;
      case "lobby":
        if (this.queued) this.show(message, undefined);
        break;
      case "room":
        this.show(undefined, message);
        break;
      case "error": // The room's fight could not start. A ticket is just presented again.
        if (this.room) this.letDown(new ServerError(message.code, message.message));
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
    for (const own of welcome.fights) this.takeSeat(own.fight);
    this.ticket?.present();
    if (welcome.room) this.show(undefined, welcome.room);
    else if (this.room)
      this.letDown(new ServerError("not_found", `room ${this.room.code} is gone`));
  }

  private linkChanged(): void {
    if (this.failure) {
      this.news.fail(this.failure);
      this.stopWaiting();
      for (const fight of this.fights.values()) fight.fail(this.failure);
    }
    this.news.tell("link", this.link);
  }

  /** The player turns out to be in a fight. Only the first news of it counts. */
  private takeSeat(id: string, { subscribed = false } = {}): void {
    if (this.ownFights.includes(id)) return;
    if (this.ownFights.push(id) > MAX_REMEMBERED_FIGHTS) this.ownFights.shift();
    const fight = this.follow(id, true);
    if (!subscribed) fight.subscribe();
    if (this.unclaimed.push(fight) > MAX_UNCLAIMED_FIGHTS) this.unclaimed.shift();
    this.stopWaiting();
    fight.begun().then(
      () => this.news.tell("matched", fight),
      (error) => this.failure || this.news.tell("letdown", error),
    );
  }

  private follow(id: string, fromStart: boolean): FollowedFight {
    this.fights.get(id)?.fail(new Disconnected(`fight ${id} is now followed from its start`));
    for (const each of this.fights.values()) if (!each.followed) this.fights.delete(each.id);
    const fight = new FollowedFight(id, this.line.outbox, this.welcome.player, fromStart);
    this.fights.set(id, fight);
    return fight;
  }

  private enter(request: wire.Create | wire.Join): Promise<wire.Room> {
    this.startWaiting();
    const latest = this.ownFights.at(-1);
    return new Promise((resolve, failed) => {
      const answered = (room: wire.Room) => {
        // Taking the last seat starts the fight, and `matched` may overtake this reply.
        if (this.ownFights.at(-1) === latest) this.show(undefined, room);
        resolve(room);
      };
      this.line.outbox.post(request, { answered, failed });
    });
  }

  /** From here on, `matched` means the fight that this wait leads to. */
  private startWaiting(): void {
    this.unclaimed.length = 0;
    this.stopWaiting();
  }

  private stopWaiting(): void {
    this.ticket?.drop();
    this.ticket = this.letdown = undefined;
    this.queued = false;
    this.show(undefined, undefined);
    this.news.stir();
  }

  private letDown(why: Error): void {
    this.stopWaiting();
    this.letdown = why;
    this.news.tell("letdown", why);
  }

  private show(lobby: wire.Lobby | undefined, room: wire.Room | undefined): void {
    const before = { lobby: this.lobby, room: this.room };
    this.lobby = lobby;
    this.room = room;
    if (lobby !== before.lobby) this.news.tell("lobby", lobby);
    if (room !== before.room) this.news.tell("room", room);
  }
}
