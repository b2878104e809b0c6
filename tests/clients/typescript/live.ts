/** Scenarios against a real server, which test_typescript_sdk.py starts and breaks on request. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { type Client, type ConnectOptions, connect, type LiveFight } from "@fracas/client";
import WebSocket from "ws";

const [scenario = "", url = "", ...secrets] = process.argv.slice(2);
const replies = createInterface({ input: process.stdin });
const clients: Client[] = [];

async function cause(mishap: "kill" | "start" | "cut" | "restore") {
  console.log(mishap);
  await once(replies, "line");
}

async function signIn(options: ConnectOptions = {}) {
  const client = await connect(url, { ...options, WebSocket });
  clients.push(client);
  return client;
}

/** Answer every prompt, and count them. */
async function play(fight: LiveFight) {
  let count = 0;
  for await (const prompt of fight.prompts()) {
    assert(await prompt.act({ type: "attack" }), "no action is lost");
    count++;
  }
  return count;
}

/** What a client heard piecemeal is what the journal holds. */
async function assertWhole(fight: LiveFight) {
  assert.match(String((await fight.finished()).reason), /^(won|draw)$/);
  const replay = await (await signIn({ spectate: true })).watch(fight.id, { fromStart: true });
  await replay.finished();
  const numbered = ({ moments }: LiveFight) => moments.map(({ seq, event }) => [seq, event]);
  assert.deepEqual(numbered(fight), numbered(replay).slice(fight.snapshot?.seq ?? 0));
}

const scenarios: Record<string, () => Promise<void>> = {
  async kill_9() {
    const [ada, bo, viewer] = await Promise.all([signIn(), signIn(), signIn({ spectate: true })]);
    await ada.queue("arena");
    await cause("kill");
    await cause("start");
    const [hers, his] = await Promise.all([ada.matched(), bo.play("arena")]);
    const seen = await viewer.watch(hers.id);
    await cause("kill");
    await cause("start");
    await Promise.all([play(hers), play(his)]);
    for (const fight of [hers, his, seen]) await assertWhole(fight);
  },

  async room_and_reload() {
    const [host, guest] = await Promise.all([signIn({ name: "Åsa 🐉" }), signIn()]);
    await assert.rejects(guest.play("chess"), { code: "not_found" });
    await guest.queue("arena");
    assert.equal(await guest.leave(), undefined);
    const announced = new Promise<LiveFight>((resolve) => host.on("matched", resolve));
    await guest.joinRoom((await host.createRoom("arena")).code);
    const [before, his] = await Promise.all([announced, guest.matched()]);
    assert.equal(his.sides[before.side ?? -1]?.name, "Åsa 🐉");

    const reloaded = await signIn({ token: host.welcome.token ?? "" });
    await assert.rejects(before.finished(), { closeCode: 4003 });
    const hers = await reloaded.watch(reloaded.welcome.fights[0]?.fight ?? "");
    assert.deepEqual(await hers.catalog(), await his.catalog());
    await his.autopilot(true);
    assert((await play(hers)) > 0);
    await assertWhole(hers);
    await hers.forfeit();
    const { rows } = await reloaded.request({ type: "history" });
    assert.equal(rows[0]?.fight, hers.id);
  },

  async expired_token() {
    const [expired = "", fresh = ""] = secrets;
    await assert.rejects(signIn({ token: expired }), { code: "unauthorized" });
    const client = await signIn({ token: async (refused) => (refused ? fresh : expired) });
    await cause("cut");
    await cause("restore");
    await client.request({ type: "history" });
    assert.equal(client.welcome.player, "ada");
    await cause("cut");
    await assert.rejects(signIn({ connectMs: 0 }), {
      name: "Disconnected",
      message: /cannot reach/,
    });
  },
};

const run = scenarios[scenario];
assert(run, `there is no scenario ${scenario}`);
await run();
// The process must now end by itself: a closed client leaves no timer or socket behind.
for (const client of clients) client.close();
replies.close();
