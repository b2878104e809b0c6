export { type Client, connect, type Entry } from "./client.ts";
export { Disconnected, FracasError, ServerError, StreamError } from "./errors.ts";
export type { LiveFight, Moment } from "./fight.ts";
export type { ConnectOptions, LinkState } from "./link.ts";
export type { Action, FightEvent } from "./messages.ts";
export type { Prompt } from "./prompt.ts";
export type * as wire from "./protocol.generated.ts";
