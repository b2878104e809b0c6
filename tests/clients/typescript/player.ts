/** The TypeScript SDK's player for test_every_sdk.py. */

import assert from "node:assert/strict";
import { connect } from "@fracas/client";
import WebSocket from "ws";

const [url = "", token] = process.argv.slice(2);
const client = await connect(url, { token, WebSocket });
const [own] = client.welcome.fights;
const fight = await (own ? client.watch(own.fight) : client.play("arena", { versus: "bots" }));

async function show() {
  for await (const { seq, event } of fight.events()) console.log(seq, JSON.stringify(event));
}

async function answer() {
  for await (const prompt of fight.prompts())
    assert(await prompt.act(prompt.legal[0] ?? { type: "" }));
}

await Promise.all([show(), answer()]);
client.close();
