import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "@fracas/client";
import { connectToMock, HEARTBEAT_MS, MockSocket, settle } from "./mock.ts";

test("a link that answers its pings is kept, and a silent one is replaced", async (t) => {
  const { client, server, pass } = await connectToMock(t);
  for (let beat = 0; beat < 4; beat++) {
    await pass(HEARTBEAT_MS);
    server().answer("ping", "pong");
  }
  await pass(HEARTBEAT_MS);
  assert.equal(client.link, "online");
  await pass(HEARTBEAT_MS);
  assert.equal(client.link, "reconnecting");
  assert(server().closed);
});

test("timers that ran late are not taken for silence", async (t) => {
  const { client, pass } = await connectToMock(t);
  await pass(10 * HEARTBEAT_MS);
  assert.equal(client.link, "online");
});

test("pauses double up to five seconds, until patience runs out", async (t) => {
  const { client, drop } = await connectToMock(t, { patienceMs: 60_000 });
  const pauses = [];
  while (client.link !== "closed") {
    const before = Date.now();
    pauses.push((await drop()).dialledAt - before);
  }
  for (const [failures, pause] of pauses.slice(0, -1).entries()) {
    const longest = Math.min(200 * 2 ** failures, 5000);
    assert(longest / 2 <= pause && pause <= longest, `${pauses}`);
  }
  assert(new Set(pauses.slice(5, -1)).size > 1, "they are jittered");
  assert(Date.now() > 60_000);
  await assert.rejects(client.request({ type: "modes" }), { name: "Disconnected" });
});

for (const code of [1006, 1012, 1013, 4001, 4002]) {
  test(`after close code ${code} the guest comes back as itself`, async (t) => {
    const { client, drop } = await connectToMock(t);
    const states: string[] = [];
    client.on("link", (state) => states.push(state));
    assert.equal((await drop(code)).welcome().token, "t");
    assert.deepEqual(states, ["reconnecting", "online"]);
  });
}

for (const closeCode of [1008, 1009, 4003, 4004]) {
  test(`close code ${closeCode} is final, for all who wait`, async (t) => {
    const { client, sockets, drop, matched } = await connectToMock(t);
    const waits = [(await matched()).finished(), client.play("any"), client.startRoom()];
    const failed = waits.map((wait) => assert.rejects(wait, { closeCode }));
    await drop(closeCode);
    client.wake();
    await Promise.all([...failed, settle()]);
    assert.deepEqual([client.link, sockets.length], ["closed", 1]);
  });
}

test("waking dials at once, and tests a link that looks alive", async (t) => {
  const { client, sockets, server, pass } = await connectToMock(t);
  server().emit("close");
  client.wake();
  await settle();
  assert.equal(sockets.length, 2);
  server().welcome();

  client.wake();
  server().answer("ping", "pong");
  await pass(3000);
  assert.equal(client.link, "online");
  client.wake();
  await pass(3000);
  assert.equal(client.link, "reconnecting");
});

test("a page wakes the client when it is shown, or the network is back", async (t) => {
  const window = new EventTarget();
  const document = Object.assign(new EventTarget(), { hidden: true });
  const browser = { document, addEventListener: window.addEventListener.bind(window) };
  Object.assign(globalThis, browser);
  t.after(() => Object.assign(globalThis, { document: undefined, addEventListener: undefined }));
  const { server } = await connectToMock(t);
  document.dispatchEvent(new Event("visibilitychange"));
  assert.equal(server().received.length, 0);
  document.hidden = false;
  document.dispatchEvent(new Event("visibilitychange"));
  window.dispatchEvent(new Event("online"));
  assert.equal(server().received.length, 2);
});

test("a token that cannot be fetched is waited for, and a refused one renewed once", async (t) => {
  const asked: boolean[] = [];
  const token = async (refused: boolean) => {
    if (asked.push(refused) === 2) throw new Error("offline");
    return `jwt-${asked.length}`;
  };
  const { client, server, drop } = await connectToMock(t, { token });
  assert.equal((await drop()).refuse("unauthorized").token, "jwt-3");
  await settle();
  assert.equal(server().refuse("unauthorized").token, "jwt-4");
  assert.deepEqual(asked, [false, false, false, true]);
  await assert.rejects(client.matched(), { code: "unauthorized" });
});

test("a passing refusal is repeated after retry_ms, and another is not", async (t) => {
  const { client, server, pass } = await connectToMock(t);
  const asked = client.request({ type: "modes" });
  server().answer("modes", "error", { code: "rate_limited", retry_ms: 1000 });
  await pass(1000);
  assert.deepEqual(server().received, []);
  await pass(200);
  server().answer("modes", "error", { code: "unavailable" });
  await pass(400);
  server().answer("modes", "error", { code: "internal", message: "a bug" });
  await assert.rejects(asked, { name: "ServerError", code: "internal", message: "a bug" });
});

test("a request that is never answered fails with patience", async (t) => {
  const { client, pass } = await connectToMock(t, { patienceMs: 2000 });
  const failed = assert.rejects(client.request({ type: "modes" }), /no answer came in 2 seconds/);
  await pass(2000);
  await failed;
});

test("64 requests are in flight, and 1024 unanswered, at most", async (t) => {
  const { client, server } = await connectToMock(t);
  for (let n = 0; n < 1024; n++) client.request({ type: "modes" }).catch(() => {});
  await assert.rejects(client.request({ type: "modes" }), /1024 requests/);
  assert.equal(server().received.length, 64);
  server().answer("modes", "modes");
  assert.equal(server().received.length, 64);
});

test("an unknown type is ignored, and an unreadable frame is final", async (t) => {
  const { client, server } = await connectToMock(t);
  server().say("from_the_future");
  assert.equal(client.link, "online");
  server().emit("message", { data: Uint8Array.of(0xc1).buffer });
  assert.equal(client.failure?.name, "StreamError");
});

test("a caller's mistakes are named", async (t) => {
  const { client } = await connectToMock(t);
  await assert.rejects(client.queue("any", { loadout: () => 1 }), /only what JSON can hold/);
  await assert.rejects(connect("localhost:8765"), /is not a URL like/);
  await assert.rejects(connect("ws://mock/ws", { patienceMs: 0 }), /patienceMs/);
});

test("patience does not run out while the player has a live fight", async (t) => {
  const { client, drop, matched, pass, server } = await connectToMock(t, { patienceMs: 2000 });
  const fight = await matched();
  while (Date.now() < 20_000) await drop();
  server().welcome();
  await pass(2000);
  server().answer("watch", "ok", { head: 2 });
  server().events(2, { type: "fight_ended" });
  await fight.finished();
  for (let tries = 0; tries < 10; tries++) await drop();
  assert.equal(client.link, "closed");
});

test("a first connection is tried for ten seconds", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const sockets: MockSocket[] = [];
  class WebSocket extends MockSocket {
    constructor() {
      super();
      sockets.push(this);
    }
  }
  async function refuseFor(ms: number) {
    for (let waited = 0; waited < ms; waited += 100) {
      await settle();
      sockets.pop()?.emit("close");
      t.mock.timers.tick(100);
    }
  }
  const connecting = connect("ws://mock/ws", { WebSocket });
  await refuseFor(9000);
  t.mock.timers.tick(5000);
  await settle();
  sockets.pop()?.welcome();
  (await connecting).close();

  const failed = assert.rejects(connect("ws://mock/ws", { WebSocket }), /cannot reach/);
  await refuseFor(16_000);
  await failed;
});
