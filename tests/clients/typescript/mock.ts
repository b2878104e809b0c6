/** A server whose every word a test dictates, on a clock that the test moves. */

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { type ConnectOptions, connect } from "@fracas/client";
import { decode, encode } from "@msgpack/msgpack";

type Fields = Record<string, unknown>;

export const HEARTBEAT_MS = 15_000;
export const OPENING = {
  type: "fight_started",
  mode: "any",
  sides: [{ side: 1, player: "me", name: "Me", bot: false }],
  state: { fighters: [{ id: "b", side: 1 }] },
};

/** Let every promise that can settle do so. */
export const settle = () => new Promise((resume) => setImmediate(resume));

export class MockSocket {
  binaryType = "blob";
  closed = false;
  readonly received: Fields[] = [];
  readonly dialledAt = Date.now();
  private readonly listeners = new Map<string, (event: never) => void>();

  addEventListener(type: string, listener: (event: never) => void) {
    this.listeners.set(type, listener);
  }

  send(frame: Uint8Array) {
    this.received.push(decode(frame) as Fields);
  }

  close() {
    this.closed = true;
  }

  emit(type: string, event: object = {}) {
    this.listeners.get(type)?.(event as never);
  }

  say(type: string, fields: Fields = {}) {
    this.emit("message", { data: encode({ type, ...fields }).slice().buffer });
  }

  /** Answer the oldest unanswered request of a type, and return it. */
  answer(requestType: string, type: string, fields: Fields = {}): Fields {
    const at = this.received.findIndex((request) => request.type === requestType);
    const [request] = at < 0 ? [] : this.received.splice(at, 1);
    assert(request, `no ${requestType} among ${JSON.stringify(this.received)}`);
    this.say(type, { re: request.id ?? null, ...fields });
    return request;
  }

  welcome(fields: Fields = {}): Fields {
    this.emit("open");
    const usual = { player: "me", name: "Me", token: "t", heartbeat_ms: HEARTBEAT_MS, fights: [] };
    return this.answer("hello", "welcome", { ...usual, ...fields });
  }

  refuse(code: string): Fields {
    this.emit("open");
    return this.answer("hello", "error", { code, message: "no" });
  }

  events(seq: number, ...events: Fields[]) {
    this.say("events", { fight: "f", seq, at_ms: 0, events });
  }

  prompt(prompt: number, seq = 1) {
    const legal = [{ type: "pass" }];
    this.say("prompt", { fight: "f", prompt, seq, fighter: "b", ms_left: 9000, legal });
  }
}

/** A client that is signed in to a mock. */
export async function connectToMock(
  test: TestContext,
  options: ConnectOptions = {},
  welcome: Fields = {},
) {
  test.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const sockets: MockSocket[] = [];
  class WebSocket extends MockSocket {
    constructor() {
      super();
      sockets.push(this);
    }
  }
  const server = () => sockets.at(-1) as MockSocket;

  async function pass(ms: number) {
    test.mock.timers.tick(ms);
    await settle();
  }

  /** Close the socket, and let time pass until the client dials again. */
  async function drop(code = 1006) {
    const old = server();
    old.emit("close", { code });
    for (let waited = 0; server() === old && waited <= 5000; waited += 50) await pass(50);
    return server();
  }

  async function matched() {
    server().say("matched", { fight: "f", mode: "any", side: 1 });
    server().events(1, OPENING);
    return client.matched();
  }

  const connecting = connect("ws://mock/ws", { ...options, WebSocket });
  await settle();
  server().welcome(welcome);
  const client = await connecting;
  test.after(() => client.close());
  return { client, sockets, server, pass, drop, matched };
}
