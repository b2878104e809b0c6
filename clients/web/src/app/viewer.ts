/** The spectator connection, for browsing. It creates no guest, and replaces no player. */

import { type Client, connect, type wire } from "@fracas/client";
import { batch, signal } from "@preact/signals";
import { importDrawing } from "../modes/index.ts";
import { showError } from "./errors.ts";

const RETRY_MS = 2000;

/** Beside the page, so that it works behind TLS and under a proxy's prefix. */
export const SOCKET_URL = new URL("ws", location.href).href.replace(/^http/, "ws");

export const viewer = signal<Client>();
export const modes = signal<wire.ModeRow[]>([]);
export const offline = signal(false);

export const titleOf = (mode: string) =>
  modes.value.find((row) => row.mode === mode)?.title ?? mode;
export const spectate = () =>
  connect(SOCKET_URL, { spectate: true, connectMs: 0, patienceMs: Infinity });

/** This loop retries the first dial itself, to show at once that the server is away. */
export async function keepViewing(): Promise<never> {
  for (;;) {
    try {
      await view(await spectate());
    } catch {
      offline.value = true;
    }
    await new Promise((retry) => setTimeout(retry, RETRY_MS));
  }
}

async function view(client: Client): Promise<void> {
  const closed = new Promise<void>((done) =>
    client.on("link", (link) => {
      offline.value = link !== "online";
      if (link === "closed") done();
    }),
  );
  const listed = await client.request({ type: "modes" });
  await Promise.all(listed.modes.map((row) => importDrawing(row).catch(showError)));
  batch(() => {
    modes.value = listed.modes;
    viewer.value = client;
    offline.value = false;
  });
  await closed;
}
