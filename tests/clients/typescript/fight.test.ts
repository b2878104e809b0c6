import assert from "node:assert/strict";
import { test } from "node:test";
import { connectToMock, OPENING, settle } from "./mock.ts";

const BLOW = { type: "blow" };
const PASS = { type: "pass" };
const ROOM = { code: "ABCD", mode: "any", players: [], seats: 2 };

test("a resume asks for what is missing, and resends the unacknowledged action", async (t) => {
  const { server, drop, matched } = await connectToMock(t);
  const fight = await matched();
  server().events(2, BLOW, BLOW);
  server().prompt(7, 3);
  const acted = fight.openPrompts[0]?.act(PASS);
  const [sent] = server().received;
  (await drop()).welcome();
  assert.equal(server().answer("watch", "ok").after, 3);
  server().prompt(7, 3);
  assert.deepEqual(fight.openPrompts, [], "it is not offered twice");
  assert.deepEqual(server().answer("act", "ack"), sent);
  assert.equal(await acted, true);
});

for (const seq of [1, 3]) {
  test(`event ${seq} after event 1 is an error, not a wrong picture`, async (t) => {
    const { server, matched } = await connectToMock(t);
    const fight = await matched();
    server().events(seq, BLOW);
    await assert.rejects(fight.finished(), { name: "StreamError" });
    assert.equal(fight.moments.length, 1);
  });
}

test("an unanswered action tries a new connection, and waits longer on each", async (t) => {
  const { client, server, pass, matched } = await connectToMock(t);
  const fight = await matched();
  server().prompt(1);
  const acked = fight.openPrompts[0]?.act({ type: "pass" });
  for (const waitMs of [3000, 6000]) {
    await pass(waitMs - 1);
    assert.equal(client.link, "online");
    await pass(1);
    assert.equal(client.link, "reconnecting");
    await pass(200);
    server().welcome();
  }
  server().answer("act", "ack");
  assert(await acked);
  await pass(12_000);
  assert.equal(client.link, "online");
});

test("a repeated match repeats no event", async (t) => {
  const { server, matched } = await connectToMock(t);
  const fight = await matched();
  server().say("matched", { fight: "f" });
  server().events(1, OPENING, BLOW);
  assert.equal(server().answer("watch", "ok").after, 1);
  server().events(2, BLOW, { type: "fight_ended" });
  const read = [];
  for await (const { seq } of fight.events()) read.push(seq);
  assert.deepEqual(read, [1, 2, 3]);
});

test("a prompt opens after its event, stays open if illegal, and counts down", async (t) => {
  const { server, pass, matched } = await connectToMock(t);
  const fight = await matched();
  const shown: number[] = [];
  fight.on("prompts", (open) => shown.push(open.length));
  server().prompt(1, 2);
  assert.equal(shown.length, 0);
  server().events(2, BLOW);
  const [prompt] = fight.openPrompts;
  assert(prompt);
  await pass(4000);
  assert.equal(prompt.msLeft, 5000);

  const illegal = prompt.act({ type: "cheat" });
  server().answer("act", "error", { code: "illegal" });
  await assert.rejects(illegal, { code: "illegal" });
  server().say("prompt_closed", { fight: "f", prompt: 1 });
  assert.deepEqual(shown, [1, 0, 1, 0]);
  const late = prompt.act(PASS);
  server().answer("act", "error", { code: "stale" });
  assert.equal(await late, false);
});

test("a prompt that closed while the link was down is gone after it", async (t) => {
  const { server, drop, matched } = await connectToMock(t);
  const fight = await matched();
  server().prompt(1);
  (await drop()).welcome();
  server().answer("watch", "ok");
  assert.deepEqual(fight.openPrompts, []);
});

test("a side is out when its last fighter falls, summons included", async (t) => {
  const { server, matched } = await connectToMock(t);
  const fight = await matched();
  server().events(2, { type: "summoned", fighter: "c", by: "b" });
  server().events(3, { type: "defeated", fighter: "b" });
  assert.equal(fight.out, false);
  server().events(4, { type: "defeated", fighter: "c" });
  assert.equal(fight.out, true);
  for await (const _ of fight.prompts()) assert.fail("there are no more");
});

test("a reader that falls behind what is kept is told", async (t) => {
  const { server, matched } = await connectToMock(t);
  const fight = await matched();
  server().events(2, ...Array(100_000).fill(BLOW));
  assert(fight.moments.length <= 100_000);
  await assert.rejects(fight.events()[Symbol.asyncIterator]().next(), /event 1 is no longer kept/);
});

test("a listener that throws is reported, and the stream goes on", async (t) => {
  const { server, pass, matched } = await connectToMock(t);
  const fight = await matched();
  const stop = fight.on("event", () => assert.fail("the page's bug"));
  server().events(2, BLOW);
  stop();
  server().events(3, BLOW);
  assert.equal(fight.seq, 3);
  await assert.rejects(pass(1), /the page's bug/);
});

test("a ticket is presented with one key, until it has led to a fight", async (t) => {
  const { client, server, pass, drop } = await connectToMock(t);
  const playing = client.play("any", { level: 3 });
  const first = server().answer("queue", "queued");
  await pass(3000);
  assert.equal(server().answer("queue", "queued").key, first.key);
  (await drop()).welcome();
  const third = server().answer("queue", "queued", { fight: "f" });
  assert.deepEqual([third.key, third.level], [first.key, 3]);
  assert.equal(server().answer("watch", "ok").after, 0);
  server().events(1, OPENING);
  assert.equal((await playing).side, 1);
  await pass(3000);
  assert.deepEqual(server().received, []);
});

test("a ticket given up while offline is never sent", async (t) => {
  const { client, server, drop } = await connectToMock(t);
  await drop();
  const failed = assert.rejects(client.play("any"), /has left/);
  const left = client.leave();
  await settle();
  server().welcome();
  server().answer("leave", "ok");
  assert.deepEqual([await left, server().received], [undefined, []]);
  await failed;
});

test("leaving too late gives the fight", async (t) => {
  const { client, server } = await connectToMock(t);
  const playing = client.play("any");
  const left = client.leave();
  server().answer("leave", "ok", { fight: "f" });
  server().answer("watch", "ok");
  server().events(1, OPENING);
  assert.equal(await left, await playing);
});

test("a ticket from before a reload still shows its lobby", async (t) => {
  const { client, server, matched } = await connectToMock(t, {}, { ticket: { mode: "any" } });
  server().say("lobby", { waiting: 3 });
  assert.equal(client.lobby?.waiting, 3);
  await matched();
  assert.equal(client.lobby, undefined);
});

test("a room that is gone after a reconnection lets the player down", async (t) => {
  const { client, server, drop } = await connectToMock(t);
  const news: unknown[] = [];
  client.on("room", (room) => news.push(room?.code));
  client.on("letdown", (error) => news.push(error.message));
  const created = client.createRoom("any");
  server().answer("create", "room", ROOM);
  await created;
  (await drop()).welcome();
  await assert.rejects(client.matched(), { code: "not_found" });
  assert.deepEqual(news, ["ABCD", undefined, "room ABCD is gone"]);
});

test("a match that overtakes the reply to a join leaves no room behind", async (t) => {
  const { client, server, matched } = await connectToMock(t);
  const joined = client.joinRoom("ABCD");
  await matched();
  server().answer("join", "room", ROOM);
  await joined;
  assert.equal(client.room, undefined);
});

test("a hand is kept and announced, and an ally's win is the player's", async (t) => {
  const { server, matched } = await connectToMock(t);
  const fight = await matched();
  const heard: unknown[] = [];
  fight.on("private", (view) => heard.push(view));
  server().say("private", { fight: "f", seq: 1, view: { hand: [4] } });
  assert.deepEqual([fight.private, heard, fight.won], [{ hand: [4] }, [{ hand: [4] }], false]);
  server().events(2, { type: "fight_ended", winner: 0, winners: [0, 1] });
  assert.equal(fight.won, true);
});
