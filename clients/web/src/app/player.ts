/**
 * The connection that plays, opened only when somebody asks to.
 *
 * A player has one connection, so a second tab that signs in replaces the first. The first then goes
 * on as a spectator, and signs in again only when asked: two tabs never take turns by themselves.
 */

import {
  type Client,
  connect,
  Disconnected,
  type Entry,
  ServerError,
  type wire,
} from "@fracas/client";
import { batch, signal } from "@preact/signals";
import { showError } from "./errors.ts";
import { guest, playsHere, saveGuest, setPlaysHere } from "./guest.ts";
import { links } from "./route.ts";
import { SOCKET_URL } from "./viewer.ts";

const REPLACED = 4003;

export const player = signal<Client>();
export const replaced = signal(false);
export const reconnecting = signal(false);
/** The queue that the player stands in. */
export const ticket = signal<{ mode: string; sinceMs: number }>();
export const lobby = signal<wire.Lobby>();
export const room = signal<wire.Room>();

let signingIn: Promise<Client> | undefined;

/** Signs in as this browser's guest, making one if need be. A new `name` renames it. */
export function signIn(name?: string): Promise<Client> {
  const current = player.value;
  if (current && (!name || name === current.welcome.name)) return Promise.resolve(current);
  current?.close();
  signingIn ??= open(name).finally(() => {
    signingIn = undefined;
  });
  return signingIn;
}

/** After a reload, carries on as the player if this tab was. */
export async function resumePlaying(): Promise<void> {
  if (!(playsHere() && guest.value)) return;
  try {
    adopt(await dial(guest.value.token));
  } catch (error) {
    // If the server is only away, the fight's screen will offer the controls again.
    if (isUnknown(error)) saveGuest(undefined);
  }
}

export async function queue(
  client: Client,
  mode: string,
  entry: Entry & Pick<wire.Queue, "party" | "party_size">,
  versus?: "bots",
): Promise<void> {
  ticket.value = versus && !entry.party ? undefined : { mode, sinceMs: Date.now() };
  try {
    await client.queue(mode, { ...entry, ...(versus && { versus }) });
  } catch (error) {
    ticket.value = undefined;
    throw error;
  }
}

export async function stopWaiting(): Promise<void> {
  ticket.value = undefined;
  await player.value?.leave();
}

const dial = (token?: string, name?: string) =>
  connect(SOCKET_URL, { token, name, patienceMs: Infinity });
const isUnknown = (error: unknown) => error instanceof ServerError && error.code === "unauthorized";

async function open(name?: string): Promise<Client> {
  try {
    return adopt(await dial(guest.value?.token, name));
  } catch (error) {
    if (!(guest.value && isUnknown(error))) throw error;
    return adopt(await dial(undefined, name ?? guest.value.name));
  }
}

function adopt(client: Client): Client {
  const { welcome } = client;
  const who = {
    player: welcome.player ?? "",
    name: welcome.name ?? "",
    token: welcome.token ?? "",
  };
  client.on("lobby", (latest) => (lobby.value = latest));
  client.on("room", (latest) => (room.value = latest));
  client.on("letdown", (why) => {
    ticket.value = undefined;
    showError(why);
  });
  client.on("matched", ({ id }) => {
    ticket.value = undefined;
    saveGuest({ ...who, fight: id });
    location.hash = links.fight(id);
  });
  client.on("link", (link) => {
    reconnecting.value = link === "reconnecting";
    if (link === "closed" && player.value === client) lose(client.failure);
  });
  setPlaysHere(true);
  batch(() => {
    saveGuest({ ...who, fight: welcome.fights.find((own) => !own.ended)?.fight });
    player.value = client;
    room.value = client.room;
    ticket.value = welcome.ticket ? { mode: welcome.ticket.mode, sinceMs: Date.now() } : undefined;
    replaced.value = false;
  });
  return client;
}

function lose(why: Error | undefined): void {
  const closeCode = why instanceof Disconnected ? why.closeCode : undefined;
  setPlaysHere(false);
  batch(() => {
    player.value = ticket.value = undefined;
    replaced.value = closeCode === REPLACED;
  });
  if (why instanceof ServerError || (closeCode && closeCode !== REPLACED)) showError(why);
}
