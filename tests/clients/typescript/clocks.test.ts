import assert from "node:assert/strict";
import { test } from "node:test";
import { connectToMock } from "./mock.ts";

test("clocks count down unless held, and a resume forgets who was offline", async (t) => {
  const { server, drop, pass, matched } = await connectToMock(t);
  const fight = await matched();
  const waiting = [
    { fighter: "a", side: 0, ms_left: 9000 },
    { fighter: "b", side: 1, ms_left: 9000, held: true },
  ];
  server().say("clocks", { fight: "f", clocks: { waiting, banks_ms: [1, 2] } });
  server().say("presence", { fight: "f", side: 0, online: false });
  await pass(2000);
  const left = fight.clocks.map((each) => each.ms_left);
  assert.deepEqual([left, fight.banksMs, fight.offline], [[7000, 9000], [1, 2], [0]]);
  (await drop()).welcome();
  server().answer("watch", "ok");
  assert.deepEqual([fight.clocks, fight.offline], [[], []]);
});
