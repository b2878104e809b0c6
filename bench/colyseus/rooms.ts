import { createHash, randomBytes, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { type Client, type Delayed, Room, validate } from "@colyseus/core";
import { z } from "zod";
import { type Action, Arena, type Content, type FightEvent, type Hero } from "./arena.ts";

const TURN_MS = 30_000;
const BATCH_MS = Number(process.env.BATCH_MS);
const content: Content = JSON.parse(readFileSync(String(process.env.CONTENT), "utf8"));
const heroes = new Map(content.heroes.map((hero) => [hero.name, hero]));

const Joining = z.object({ name: z.string().min(1).max(32), spectate: z.boolean().optional() });
const Queue = z.object({ loadout: z.object({ heroes: z.array(z.string()).length(3) }) });
const Act = z.object({
  fight: z.string().max(128),
  prompt: z.int32(),
  action: z.discriminatedUnion("type", [
    z.object({ type: z.literal("attack") }),
    z.object({ type: z.literal("skill"), target: z.string() }),
  ]),
});

const roll = (bound: number) => Math.floor(Math.random() * bound);

/** Where guests idle. A Colyseus connection is always in a room, and one for all costs least. */
export class Hall extends Room {
  override onAuth(_client: Client, options: unknown) {
    return Joining.parse(options);
  }
}

/** Two players, who stay for rematches, and any number of spectators. */
export class ArenaRoom extends Hall {
  protected players: Client[] = [];
  protected fight = "";
  protected seq = 0;
  private teams = new Map<Client, Hero[]>();
  private arena?: Arena;
  private seed = "";
  private prompt = 0;
  private deadline?: Delayed;

  override messages = {
    queue: validate(Queue, (client, { loadout }) => this.queue(client, loadout.heroes)),
    act: validate(Act, (client, act) => this.act(client, act)),
  };

  override onJoin(client: Client) {
    if (!client.auth.spectate) {
      if (this.players.length === 2) throw new Error("both seats are taken");
      this.players.push(client);
    } else if (this.arena) {
      const { fight, seq } = this;
      const state = this.arena.view;
      client.send("snapshot", { fight, seq, mode: "arena", sides: this.sides(), state });
    }
  }

  override onLeave(client: Client) {
    if (this.players.includes(client)) void this.disconnect();
  }

  protected tell(player: Client, type: string, message: object) {
    player.send(type, message);
  }

  protected publish(events: FightEvent[]) {
    this.broadcast("events", this.numbered(events));
  }

  protected numbered(events: FightEvent[]) {
    const seq = this.seq + 1;
    this.seq += events.length;
    return { fight: this.fight, seq, at_ms: Date.now(), events };
  }

  protected queue(client: Client, names: string[]) {
    const team = [...new Set(names)].flatMap((name) => heroes.get(name) ?? []);
    if (this.arena || !this.players.includes(client)) return this.refuse(client, "full");
    if (team.length !== names.length) return this.refuse(client, "bad_loadout");
    this.teams.set(client, team);
    this.tell(client, "queued", { mode: "arena", tier: "open" });
    if (this.teams.size === 2) this.start();
  }

  protected act(client: Client, { fight, prompt, action }: z.infer<typeof Act>) {
    const arena = this.arena;
    if (!arena || fight !== this.fight || prompt !== this.prompt)
      return this.refuse(client, "stale");
    if (client !== this.players[arena.active.side]) return this.refuse(client, "not_yours");
    if (!arena.allows(action)) return this.refuse(client, "illegal");
    this.tell(client, "ack", { fight, prompt });
    this.play(arena, action);
  }

  private refuse(client: Client, code: string) {
    client.send("error", { code });
  }

  private sides() {
    return this.players.map(({ sessionId, auth }, side) => {
      return { side, player: sessionId, name: auth.name, bot: false };
    });
  }

  private start() {
    const teams = this.players.map((player) => this.teams.get(player) ?? []);
    const arena = new Arena(content, teams, roll);
    this.teams.clear();
    this.arena = arena;
    this.fight = randomUUID().slice(-12);
    this.seed = randomBytes(16).toString("hex");
    this.seq = this.prompt = 0;
    for (const [side, player] of this.players.entries()) {
      this.tell(player, "matched", { fight: this.fight, mode: "arena", side });
    }
    const seed_hash = createHash("sha256").update(this.seed).digest("hex");
    this.publish([
      { type: "fight_started", mode: "arena", sides: this.sides(), state: arena.view, seed_hash },
    ]);
    this.ask(arena);
  }

  private ask(arena: Arena) {
    const { active: sheet, legal } = arena;
    this.deadline = this.clock.setTimeout(() => this.timeOut(arena), TURN_MS);
    this.tell(this.players[sheet.side], "prompt", {
      fight: this.fight,
      prompt: ++this.prompt,
      seq: this.seq,
      fighter: sheet.id,
      sheet,
      ms_left: TURN_MS,
      legal,
    });
  }

  protected timeOut(arena: Arena) {
    const closed = { fight: this.fight, prompt: this.prompt, reason: "timeout" };
    this.tell(this.players[arena.active.side], "prompt_closed", closed);
    this.play(arena, { type: "attack" });
  }

  private play(arena: Arena, action: Action) {
    this.deadline?.clear();
    const events = arena.play(action);
    const { winner } = arena;
    if (winner === undefined) {
      this.publish(events);
      this.ask(arena);
      return;
    }
    const reason = winner === null ? "draw" : "won";
    const places = [winner === 1 ? 2 : 1, winner === 0 ? 2 : 1];
    events.push({ type: "fight_ended", reason, winner, places, rated: false, seed: this.seed });
    this.publish(events);
    this.arena = undefined;
  }
}

/** Batched by hand: a player gets one message a turn, and spectators one every `BATCH_MS`. */
export class BatchedArenaRoom extends ArenaRoom {
  private outboxes: object[][] = [[], []];
  private held?: ReturnType<ArenaRoom["numbered"]>;
  private nextRelease = 0;

  protected override tell(player: Client, type: string, message: object) {
    this.outboxes[this.players.indexOf(player)].push([type, message]);
  }

  protected override publish(events: FightEvent[]) {
    const batch = this.numbered(events);
    for (const player of this.players) this.tell(player, "events", batch);
    if (this.clients.length === this.players.length) return;
    if (this.held?.fight === batch.fight) {
      this.held.events.push(...events);
      return;
    }
    this.release();
    this.held = { ...batch, events: [...events] };
    // The room's own clock ticks only every 50 ms, which is too coarse here.
    setTimeout(() => this.release(), Math.max(0, this.nextRelease - performance.now()));
  }

  override onJoin(client: Client) {
    // A snapshot already shows the held events.
    this.release(client);
    super.onJoin(client);
  }

  protected override queue(client: Client, names: string[]) {
    super.queue(client, names);
    this.flush();
  }

  protected override act(client: Client, act: z.infer<typeof Act>) {
    super.act(client, act);
    this.flush();
  }

  protected override timeOut(arena: Arena) {
    super.timeOut(arena);
    this.flush();
  }

  private flush() {
    for (const [side, outbox] of this.outboxes.entries()) {
      if (outbox.length) this.players[side].send("bundle", outbox.splice(0));
    }
  }

  private release(...newcomers: Client[]) {
    if (!this.held) return;
    this.nextRelease = performance.now() + BATCH_MS;
    this.broadcast("events", this.held, { except: [...this.players, ...newcomers] });
    this.held = undefined;
  }
}
