// Generated from docs/protocol.schema.json by make protocol. Do not edit.

/**
 * A message of the Fracas protocol, version 1.
 */
export type Message = ClientMessage | ServerMessage;
export type ClientMessage =
  | Hello
  | Ping
  | ListModes
  | ListLobbies
  | GetCatalog
  | Queue
  | Create
  | GetInvitation
  | Join
  | ChooseTeam
  | StartRoom
  | Leave
  | Watch
  | Unwatch
  | Act
  | Order
  | Forfeit
  | Autopilot
  | Rematch
  | SendEmote
  | ListFights
  | GetHistory
  | GetLeaderboard
  | GetResult
  | Export
  | ListTournaments
  | GetTournament
  | Enter
  | Withdraw
  | StartFight
  | GetResults
  | NewSeason
  | CreateTournament
  | CancelTournament
  | Erase
  | Reload
  | Inspect
  | Abort
  | Void
  | Ban
  | Unban
  | Rename
  | Drain;
export type ServerMessage =
  | Error
  | Ok
  | Pong
  | Room
  | Welcome
  | Modes
  | Lobby
  | Lobbies
  | Catalog
  | Queued
  | Snapshot
  | Ack
  | Fights
  | Result
  | History
  | Leaderboard
  | Tournaments
  | Tournament
  | Exported
  | Started
  | Results
  | Inspection
  | Matched
  | RematchAsked
  | Emote
  | Events
  | Clocks
  | Presence
  | Prompt
  | PromptClosed
  | Private
  | Parked;

/**
 * Comes first. Guests send no token. With `spectate` nobody is registered or disconnected.
 */
export interface Hello {
  type: "hello";
  name?: string | null;
  token?: string | null;
  spectate?: boolean | null;
  id?: number | string | null;
}
/**
 * A heartbeat, for clients that cannot send ping frames.
 */
export interface Ping {
  type: "ping";
  id?: number | string | null;
}
export interface ListModes {
  type: "modes";
  id?: number | string | null;
}
export interface ListLobbies {
  type: "lobbies";
  id?: number | string | null;
}
/**
 * Today's content of a `mode`, or the content that a `fight` began with.
 */
export interface GetCatalog {
  type: "catalog";
  mode?: string | null;
  fight?: string | null;
  id?: number | string | null;
}
/**
 * Cancels any earlier ticket. Sent again with its `key`, it is harmless even once matched.
 *
 * Those who send the same secret word as `party` enter as one team, once `party_size` have.
 */
export interface Queue {
  type: "queue";
  mode: string;
  loadout?: unknown;
  level?: number | null;
  versus?: ("bots" | "players") | null;
  key?: string | null;
  party?: string | null;
  party_size?: number | null;
  id?: number | string | null;
}
/**
 * Open a private room. `options` are the mode's own.
 */
export interface Create {
  type: "create";
  mode: string;
  loadout?: unknown;
  level?: number | null;
  key?: string | null;
  team?: number | null;
  options?: {
    [k: string]: unknown;
  } | null;
  clock?: Clock | null;
  id?: number | string | null;
}
/**
 * Each turn has `turn_seconds`. Any time beyond that comes out of its side's bank.
 *
 * The bank starts at `bank_seconds`, and gains `increment_seconds` with each later turn.
 */
export interface Clock {
  turn_seconds: number;
  bank_seconds?: number | null;
  increment_seconds?: number | null;
}
/**
 * Look at a private room without taking a seat.
 */
export interface GetInvitation {
  type: "invitation";
  code: string;
  id?: number | string | null;
}
export interface Join {
  type: "join";
  code: string;
  loadout?: unknown;
  level?: number | null;
  team?: number | null;
  id?: number | string | null;
}
/**
 * Move to another team of the room that the player sits in.
 */
export interface ChooseTeam {
  type: "choose_team";
  team: number;
  id?: number | string | null;
}
/**
 * The host starts its room now. Bots take the seats that the mode cannot do without.
 */
export interface StartRoom {
  type: "start";
  id?: number | string | null;
}
/**
 * Leave the queue or the room, or stop waiting for a rematch.
 */
export interface Leave {
  type: "leave";
  id?: number | string | null;
}
/**
 * Every event after number `after` or, without it, a snapshot and all that follows.
 *
 * `mark` is that of the `events` or `snapshot` that ended with event `after`.
 */
export interface Watch {
  type: "watch";
  fight: string;
  after?: number | null;
  mark?: number | null;
  id?: number | string | null;
}
export interface Unwatch {
  type: "unwatch";
  fight: string;
  id?: number | string | null;
}
/**
 * Answer a prompt. It is safe to send again.
 */
export interface Act {
  type: "act";
  fight: string;
  prompt: number;
  action: unknown;
  id?: number | string | null;
}
/**
 * Leave an action for a fighter's next turn, unless it has acted since event `after`.
 */
export interface Order {
  type: "order";
  fight: string;
  fighter: string;
  action: unknown;
  after: number;
  id?: number | string | null;
}
export interface Forfeit {
  type: "forfeit";
  fight: string;
  id?: number | string | null;
}
export interface Autopilot {
  type: "autopilot";
  fight: string;
  on: boolean;
  id?: number | string | null;
}
/**
 * Cancels any earlier ticket. `matched` follows once all the fight's players have asked.
 */
export interface Rematch {
  type: "rematch";
  fight: string;
  id?: number | string | null;
}
/**
 * Show an emote to a fight's players, during the fight or just after it.
 */
export interface SendEmote {
  type: "emote";
  fight: string;
  emote: "gg" | "hello" | "oops" | "thanks" | "wow";
  id?: number | string | null;
}
/**
 * Public fights, newest first: the live ones, or the `finished`.
 */
export interface ListFights {
  type: "fights";
  mode?: string | null;
  finished?: boolean | null;
  id?: number | string | null;
  cursor?: string | null;
  limit?: number | null;
}
/**
 * A player's finished fights, newest first; one's own by default.
 */
export interface GetHistory {
  type: "history";
  player?: string | null;
  id?: number | string | null;
  cursor?: string | null;
  limit?: number | null;
}
/**
 * From the top, or `around` a player. `established` leaves out provisional ratings.
 */
export interface GetLeaderboard {
  type: "leaderboard";
  mode: string;
  around?: string | null;
  established?: boolean | null;
  season?: number | null;
  id?: number | string | null;
  cursor?: string | null;
  limit?: number | null;
}
/**
 * A finished fight's row, which says what it did to its players' ratings.
 */
export interface GetResult {
  type: "result";
  fight: string;
  id?: number | string | null;
}
/**
 * A finished fight's replay file.
 */
export interface Export {
  type: "export";
  fight: string;
  id?: number | string | null;
}
/**
 * Tournaments, the latest start first.
 */
export interface ListTournaments {
  type: "tournaments";
  mode?: string | null;
  state?: ("ended" | "open" | "running") | null;
  id?: number | string | null;
  cursor?: string | null;
  limit?: number | null;
}
/**
 * A tournament's rounds and standings.
 */
export interface GetTournament {
  type: "tournament";
  tournament: string;
  id?: number | string | null;
}
/**
 * Enter a tournament, or change one's loadout, until it starts. Each fight is `matched`.
 */
export interface Enter {
  type: "enter";
  tournament: string;
  loadout?: unknown;
  level?: number | null;
  id?: number | string | null;
}
/**
 * Leave a tournament. A fight that the player has already been given goes on.
 */
export interface Withdraw {
  type: "withdraw";
  tournament: string;
  id?: number | string | null;
}
/**
 * Backend only. A repeated `key` gets the same fight, or `conflict`. Bots fill empty seats.
 */
export interface StartFight {
  type: "start_fight";
  key: string;
  mode: string;
  /**
   * @minItems 1
   */
  players: [Entrant, ...Entrant[]];
  rated?: boolean | null;
  private?: boolean | null;
  options?: {
    [k: string]: unknown;
  } | null;
  clock?: Clock | null;
  id?: number | string | null;
}
export interface Entrant {
  player: string;
  name?: string | null;
  loadout?: unknown;
  level?: number | null;
}
/**
 * Backend only. Every finished fight, oldest first, none twice and none missed.
 */
export interface GetResults {
  type: "results";
  id?: number | string | null;
  cursor?: string | null;
  limit?: number | null;
}
/**
 * Backend only. Start a mode's ratings again, or every mode's. A repeated `key` is harmless.
 */
export interface NewSeason {
  type: "new_season";
  key: string;
  mode?: string | null;
  id?: number | string | null;
}
/**
 * Backend only. A repeated `key` gets the same tournament. `rounds` is for Swiss.
 */
export interface CreateTournament {
  type: "create_tournament";
  key: string;
  mode: string;
  format: "knockout" | "swiss";
  starts_at_ms: number;
  name?: string | null;
  rounds?: number | null;
  max_players?: number | null;
  replays?: number | null;
  break_seconds?: number | null;
  rated?: boolean | null;
  options?: {
    [k: string]: unknown;
  } | null;
  clock?: Clock | null;
  id?: number | string | null;
}
/**
 * Backend only. Delete a tournament. Its live fights go on, and no more are started.
 */
export interface CancelTournament {
  type: "cancel_tournament";
  tournament: string;
  id?: number | string | null;
}
/**
 * Backend only. Forget a player, forfeiting its live fights.
 */
export interface Erase {
  type: "erase";
  player: string;
  id?: number | string | null;
}
/**
 * Backend only. Every node reads its content folder again. Live fights keep their content.
 */
export interface Reload {
  type: "reload";
  id?: number | string | null;
}
/**
 * Backend only. Whom a fight waits for, who is connected, and which node has it.
 */
export interface Inspect {
  type: "inspect";
  fight: string;
  id?: number | string | null;
}
/**
 * Backend only. End a live fight, unrated.
 */
export interface Abort {
  type: "abort";
  fight: string;
  id?: number | string | null;
}
/**
 * Backend only. Take back a finished fight's rating changes, and mark it as voided.
 */
export interface Void {
  type: "void";
  fight: string;
  id?: number | string | null;
}
/**
 * Backend only. Keep a player out, for good or for `seconds`, forfeiting its live fights.
 */
export interface Ban {
  type: "ban";
  player: string;
  seconds?: number | null;
  reason?: string | null;
  id?: number | string | null;
}
/**
 * Backend only. End a player's ban.
 */
export interface Unban {
  type: "unban";
  player: string;
  id?: number | string | null;
}
/**
 * Backend only. Give a player a name that only another `rename` can change.
 */
export interface Rename {
  type: "rename";
  player: string;
  name: string;
  id?: number | string | null;
}
/**
 * Backend only. Move the fights and players of a `node`, by default this one, to the others.
 */
export interface Drain {
  type: "drain";
  node?: string | null;
  id?: number | string | null;
}
/**
 * The request changed nothing, unless `code` is `unavailable`: then send it again.
 *
 * `until_ms` is when a `banned` player's ban ends, if it does.
 */
export interface Error {
  type: "error";
  code: string;
  message: string;
  retry_ms?: number | null;
  until_ms?: number | null;
  re?: number | string | null;
}
/**
 * `head` answers a `watch` with `after`; `fight` has overtaken a `leave` or a `rematch`.
 */
export interface Ok {
  type: "ok";
  head?: number | null;
  fight?: string | null;
  re?: number | string | null;
}
export interface Pong {
  type: "pong";
  re?: number | string | null;
}
/**
 * A private room, also pushed on each change. The first of `players` is the host.
 *
 * `level` is the host's, if its loadout has one.
 */
export interface Room {
  type: "room";
  code: string;
  mode: string;
  players: Member[];
  seats: number;
  options?: {
    [k: string]: unknown;
  } | null;
  clock?: Clock | null;
  level?: number | null;
  re?: number | string | null;
}
/**
 * `team` is there in a room of a mode with teams.
 */
export interface Member {
  player: string;
  name: string;
  team?: number | null;
}
/**
 * `player` and `token` are nil for a spectator or the backend. Only the latter gets `node`.
 *
 * `level` is the one that a studio's token sets, which overrides any that the player asks for.
 */
export interface Welcome {
  type: "welcome";
  player: string | null;
  name: string | null;
  token: string | null;
  heartbeat_ms: number;
  fights: OwnFight[];
  ticket?: Ticket | null;
  room?: Room | null;
  node?: string | null;
  level?: number | null;
  re?: number | string | null;
}
export interface OwnFight {
  fight: string;
  mode: string;
  side: number;
  ended: boolean;
  parked?: boolean;
}
export interface Ticket {
  mode: string;
  tier: string;
  key: string | null;
}
export interface Modes {
  type: "modes";
  modes: ModeRow[];
  re?: number | string | null;
}
/**
 * `options` is the JSON Schema of the options that a fight of this mode may be given.
 *
 * `drawing` is where the page finds the mode's own drawing, relative to its own address.
 */
export interface ModeRow {
  mode: string;
  title: string;
  summary: string;
  min_players: number;
  max_players: number;
  rules_version: number;
  team_size?: number;
  options?: {
    [k: string]: unknown;
  } | null;
  drawing?: string | null;
}
/**
 * Who waits together. `waiting` counts them; `players` names the first 20.
 */
export interface Lobby {
  type: "lobby";
  mode: string;
  tier: string;
  players: Member[];
  waiting: number;
  starts_in_ms: number | null;
}
export interface Lobbies {
  type: "lobbies";
  lobbies: Lobby[];
  re?: number | string | null;
}
/**
 * A mode's catalog, unlike a fight's, comes with the default `loadout`, if there is one.
 */
export interface Catalog {
  type: "catalog";
  mode: string;
  catalog: {
    [k: string]: unknown;
  };
  loadout?: {
    [k: string]: unknown;
  } | null;
  re?: number | string | null;
}
/**
 * `fight` is there when the request's `key` has already led to one.
 */
export interface Queued {
  type: "queued";
  mode: string;
  tier: string;
  fight?: string | null;
  re?: number | string | null;
}
/**
 * A fight as of event `seq`. `result` is its `fight_ended`, if it is over.
 */
export interface Snapshot {
  type: "snapshot";
  fight: string;
  seq: number;
  mode: string;
  sides: Side[];
  state: {
    [k: string]: unknown;
  };
  result?: {
    [k: string]: unknown;
  } | null;
  options?: {
    [k: string]: unknown;
  } | null;
  mark?: number | null;
  re?: number | string | null;
}
export interface Side {
  side: number;
  player: string | null;
  name: string;
  bot: boolean;
  autopilot?: boolean;
  team?: number | null;
}
/**
 * The action is on disk.
 */
export interface Ack {
  type: "ack";
  fight: string;
  prompt: number;
  re?: number | string | null;
}
export interface Fights {
  type: "fights";
  rows: FightRow[];
  next: string | null;
  re?: number | string | null;
}
/**
 * The result's fields are nil while the fight is live. Only the backend gets its `key`.
 *
 * `rating_changes` and the new `ratings` are by side, and nil unless the fight was rated.
 */
export interface FightRow {
  fight: string;
  mode: string;
  sides: Side[];
  rated: boolean;
  private: boolean;
  options?: {
    [k: string]: unknown;
  } | null;
  clock?: Clock | null;
  audience: number;
  started_ms: number;
  ended_ms: number | null;
  reason: string | null;
  winner: number | null;
  winners?: number[] | null;
  absent?: number[] | null;
  places: number[] | null;
  rating_changes?: (number | null)[] | null;
  ratings?: (number | null)[] | null;
  report: {
    [k: string]: unknown;
  } | null;
  parked?: boolean;
  voided?: boolean;
  key?: string | null;
}
export interface Result {
  type: "result";
  row: FightRow;
  re?: number | string | null;
}
export interface History {
  type: "history";
  rows: HistoryRow[];
  next: string | null;
  re?: number | string | null;
}
export interface HistoryRow {
  fight: string;
  mode: string;
  sides: Side[];
  rated: boolean;
  private: boolean;
  options?: {
    [k: string]: unknown;
  } | null;
  clock?: Clock | null;
  audience: number;
  started_ms: number;
  ended_ms: number | null;
  reason: string | null;
  winner: number | null;
  winners?: number[] | null;
  absent?: number[] | null;
  places: number[] | null;
  rating_changes?: (number | null)[] | null;
  ratings?: (number | null)[] | null;
  report: {
    [k: string]: unknown;
  } | null;
  parked?: boolean;
  voided?: boolean;
  key?: string | null;
  side: number;
  rating_change: number | null;
}
/**
 * The rows are of `season`. The mode has had `seasons`, the last of which is under way.
 */
export interface Leaderboard {
  type: "leaderboard";
  rows: LeaderboardRow[];
  next: string | null;
  season?: number | null;
  seasons?: number | null;
  re?: number | string | null;
}
/**
 * Equal ratings share a `rank`. A rating is `provisional` until 10 fights have moved it.
 */
export interface LeaderboardRow {
  rank: number;
  player: string;
  name: string;
  rating: number;
  fights: number;
  provisional?: boolean;
}
export interface Tournaments {
  type: "tournaments";
  rows: TournamentRow[];
  next: string | null;
  re?: number | string | null;
}
export interface TournamentRow {
  tournament: string;
  name: string;
  mode: string;
  format: "knockout" | "swiss";
  state: "ended" | "open" | "running";
  starts_at_ms: number;
  players: number;
  max_players: number;
}
/**
 * `rounds` are those begun so far. `winner` is a player, once it has ended with one.
 */
export interface Tournament {
  type: "tournament";
  tournament: string;
  name: string;
  mode: string;
  format: "knockout" | "swiss";
  state: "ended" | "open" | "running";
  starts_at_ms: number;
  players: number;
  max_players: number;
  rated: boolean;
  options: {
    [k: string]: unknown;
  } | null;
  clock: Clock | null;
  planned_rounds: number;
  rounds: Match[][];
  standings: StandingRow[];
  winner: string | null;
  re?: number | string | null;
}
/**
 * Two `seeds`, or fewer for a bye. `verdict` is nil while the last of `fights` is to be played.
 *
 * `winner` and `absent` hold seeds. The verdict `seed` means that no replay was left.
 */
export interface Match {
  seeds: number[];
  fights: string[];
  verdict: ("bye" | "draw" | "no_show" | "seed" | "won") | null;
  winner: number | null;
  absent: number[];
}
/**
 * Matches name a player by its `seed`. One who is `out` gets no more fights.
 */
export interface StandingRow {
  place: number;
  player: string | null;
  name: string;
  seed: number;
  points: number;
  buchholz: number;
  sonneborn_berger: number;
  out: boolean;
}
/**
 * `replay` is the replay file, in base64.
 */
export interface Exported {
  type: "export";
  fight: string;
  replay: string;
  re?: number | string | null;
}
export interface Started {
  type: "started";
  fight: string;
  re?: number | string | null;
}
/**
 * `next` is never nil: keep it, and ask again from there later.
 */
export interface Results {
  type: "results";
  rows: FightRow[];
  next: string;
  re?: number | string | null;
}
/**
 * `node` has the fight, and `idle_ms` is the time since its latest command.
 */
export interface Inspection {
  type: "inspection";
  fight: string;
  mode: string;
  state: "ended" | "live" | "parked" | "stalled";
  node: string | null;
  waiting: TimeLeft[];
  idle_ms: number;
  players: InspectedPlayer[];
  re?: number | string | null;
}
/**
 * `ms_left` includes the side's bank. It does not run down while it is `held`.
 */
export interface TimeLeft {
  fighter: string;
  side: number;
  ms_left: number;
  held?: boolean;
}
/**
 * A player is `online` while it watches the fight, from `node`.
 */
export interface InspectedPlayer {
  side: number;
  player: string;
  name: string;
  online: boolean;
  node: string | null;
}
/**
 * The fight's events follow, from the first.
 */
export interface Matched {
  type: "matched";
  fight: string;
  mode: string;
  side: number;
}
/**
 * The `sides` of a finished fight that now wait for a rematch.
 */
export interface RematchAsked {
  type: "rematch_asked";
  fight: string;
  sides: number[];
}
export interface Emote {
  type: "emote";
  fight: string;
  side: number;
  emote: string;
}
/**
 * `seq` numbers the first event, and `at_ms` is when it happened, in Unix time.
 */
export interface Events {
  type: "events";
  fight: string;
  seq: number;
  at_ms: number;
  events: {
    [k: string]: unknown;
  }[];
  mark?: number | null;
  clocks?: ClockReading | null;
}
/**
 * The players who are on the clock, and each side's bank as of its last action.
 */
export interface ClockReading {
  waiting: TimeLeft[];
  banks_ms?: number[] | null;
}
/**
 * Sent after a `watch`, and when clocks stop or start. Live `events` carry them too.
 */
export interface Clocks {
  type: "clocks";
  fight: string;
  clocks: ClockReading;
}
/**
 * To a fight's players. After `matched` or `watch`, all are online until this says not.
 */
export interface Presence {
  type: "presence";
  fight: string;
  side: number;
  online: boolean;
}
/**
 * Sent after event `seq`. `view` holds secrets that others are not sent.
 */
export interface Prompt {
  type: "prompt";
  fight: string;
  prompt: number;
  seq: number;
  fighter: string;
  sheet: {
    [k: string]: unknown;
  };
  ms_left: number;
  legal: {
    [k: string]: unknown;
  }[];
  view?: {
    [k: string]: unknown;
  } | null;
}
export interface PromptClosed {
  type: "prompt_closed";
  fight: string;
  prompt: number;
  reason: "autopilot" | "order" | "timeout" | "withdrawn";
}
/**
 * What only this player may see after event `seq`. It replaces the one before.
 */
export interface Private {
  type: "private";
  fight: string;
  seq: number;
  view: {
    [k: string]: unknown;
  } | null;
}
/**
 * While `parked`, the fight waits for a server that has its rules, and its clocks stand.
 */
export interface Parked {
  type: "parked";
  fight: string;
  parked: boolean;
}
