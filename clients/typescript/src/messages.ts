import { decode, encode } from "@msgpack/msgpack";
import { causeOf, FracasError, StreamError } from "./errors.ts";
import type { ClientMessage, Ok, ServerMessage, Snapshot } from "./protocol.generated.ts";

/** One of a prompt's `legal`, or anything else that the mode takes. */
export type Action = Record<string, unknown>;

/** Each mode's page in the manual lists its events. */
export interface FightEvent {
  type: string;
  [field: string]: unknown;
}

interface OtherReplies {
  hello: "welcome";
  ping: "pong";
  queue: "queued";
  create: "room";
  invitation: "room";
  join: "room";
  choose_team: "room";
  watch: (Ok | Snapshot)["type"];
  act: "ack";
  emote: "ok";
  start_fight: "started";
  create_tournament: "tournament";
  inspect: "inspection";
}

type ReplyType<Type> = Type extends keyof OtherReplies
  ? OtherReplies[Type]
  : Type extends ServerMessage["type"]
    ? Type
    : "ok";

export type Request<Type> = Extract<ClientMessage, { type: Type }>;
export type Reply<Type> = Extract<ServerMessage, { type: ReplyType<Type> }>;
export type Frame = Uint8Array<ArrayBuffer>;

export function pack(message: ClientMessage): Frame {
  try {
    // A copy, since the encoder returns a view of a larger buffer.
    return encode(message, { ignoreUndefined: true }).slice();
  } catch (error) {
    throw new FracasError(`only what JSON can hold can be sent: ${causeOf(error)}`);
  }
}

export function unpack(frame: unknown): ServerMessage {
  try {
    const message = decode(frame as ArrayBuffer) as Partial<ServerMessage> | null;
    if (typeof message?.type !== "string") throw new Error("it has no type");
    return message as ServerMessage;
  } catch (error) {
    throw new StreamError(`the server sent an unreadable message: ${causeOf(error)}`);
  }
}
