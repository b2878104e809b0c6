import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { defineRoom, defineServer } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { ArenaRoom, BatchedArenaRoom, Hall } from "./rooms.ts";

const http = createServer();
// Fracas's heartbeat. The default of 3 s would cost this side five times as many.
const transport = new WebSocketTransport({ server: http, pingInterval: 15_000 });
const server = defineServer({
  transport,
  greet: false,
  rooms: {
    hall: defineRoom(Hall),
    idiomatic: defineRoom(ArenaRoom),
    batched: defineRoom(BatchedArenaRoom),
  },
});

// Asked for before memory is read, so that garbage and a grown heap do not count against it.
process.on("SIGHUP", () => {
  globalThis.gc?.({ type: "major", execution: "sync", flavor: "last-resort" });
});

await server.listen(0, "127.0.0.1");
const { port } = http.address() as AddressInfo;
console.log(JSON.stringify({ event: "listening", port }));
