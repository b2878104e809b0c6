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
import { forgetGuest, guest, playsHere, saveGuest, setPlaysHere } from "./guest.ts";
import { recall, remember } from "./memory.ts";
import { track } from "./own-fights.ts";
import { links } from "./route.ts";
import { SOCKET_URL, viewer } from "./viewer.ts";

const REPLACED = 4003;
const SLOW_DIAL_MS = 1500;

type QueueEntry = Entry & Pick<wire.Queue, "party" | "party_size" | "key">;

/** `entry` is unknown if the ticket was taken in another tab. */
export interface Ticket {
  mode: string;
  sinceMs: number;
  entry?: QueueEntry;
  versus?: "bots";
}

export const player = signal<Client>();
export const replaced = signal(false);
export const reconnecting = signal(false);
/** Whether the server has turned down a guest, or a studio's token. */
export const needsToken = signal(false);
/** The queue that the player stands in. */
export const ticket = signal(playsHere() ? recall<Ticket>("ticket") : undefined);
ticket.subscribe((held) => remember("ticket", held));
export const lobby = signal<wire.Lobby>();
export const room = signal<wire.Room>();

let signingIn: Promise<Client> | undefined;

/** Signs in as this browser's player, making a guest if need be. A new `name` renames it. */
export function signIn(name?: string): Promise<Client> {
  const current = player.value;
  if (current && (!name || name === current.welcome.name)) return Promise.resolve(current);
  if (signingIn) return signingIn;
  const known = guest.value;
  if (known?.account) return reopen(() => open(known.token, true, name));
  return reopen(() =>
    open(known?.token, false, name).catch((error) => {
      if (!(known && isUnknown(error))) throw error;
      return open(undefined, false, name ?? known.name);
    }),
  );
}

/** Signs in with a studio's token. The browser's guest is kept, for after `signOut`. */
export const signInWith = (token: string) => reopen(() => open(token, true));

export function signOut(): void {
  player.value?.close();
  forgetGuest();
}

/** After a reload, carries on as the player if this tab was, however long the server is away. */
export async function resumePlaying(): Promise<void> {
  const [known, held] = [guest.value, ticket.value];
  if (!(playsHere() && known)) return;
  const client = await reopen(() => open(known.token, Boolean(known.account)));
  const fresh = client.welcome.fights.find(({ fight, ended }) => !(ended || known.fights?.[fight]));
  if (fresh && known.fights) location.hash = links.fight(fresh.fight);
  else if (held?.entry && !client.room) await takeTicket(client, held);
}

export function queue(client: Client, mode: string, entry: QueueEntry, versus?: "bots") {
  const sinceMs = Date.now();
  const key = `${sinceMs}-${Math.random()}`;
  return takeTicket(client, { mode, sinceMs, entry: { ...entry, key }, versus });
}

export async function stopWaiting(): Promise<void> {
  ticket.value = undefined;
  await (player.value ?? (await signingIn))?.leave();
}

async function takeTicket(client: Client, wanted: Ticket): Promise<void> {
  const { mode, entry, versus } = wanted;
  ticket.value = versus && !entry?.party ? undefined : wanted;
  try {
    await client.queue(mode, { ...entry, ...(versus && { versus }) });
  } catch (error) {
    ticket.value = undefined;
    throw error;
  }
}

const isUnknown = (error: unknown) => error instanceof ServerError && error.code === "unauthorized";

/** One sign-in at a time, each in place of the last. */
function reopen(dial: () => Promise<Client>): Promise<Client> {
  const replace = () => {
    player.value?.close();
    return dial();
  };
  const latest = (signingIn?.then(replace, replace) ?? replace()).finally(() => {
    if (signingIn === latest) signingIn = undefined;
  });
  signingIn = latest;
  return latest;
}

async function open(token: string | undefined, account: boolean, name?: string): Promise<Client> {
  const slow = setTimeout(() => (reconnecting.value = true), SLOW_DIAL_MS);
  try {
    const patience = { connectMs: Infinity, patienceMs: Infinity };
    return adopt(await connect(SOCKET_URL, { token, name, ...patience }), account);
  } catch (error) {
    ticket.value = undefined;
    if (isUnknown(error)) refused(token, account);
    throw error;
  } finally {
    clearTimeout(slow);
    reconnecting.value = false;
  }
}

function refused(token: string | undefined, account: boolean): void {
  if (account || !token) needsToken.value = true;
  if (token && token === guest.value?.token) forgetGuest();
}

function adopt(client: Client, account: boolean): Client {
  const { welcome } = client;
  const live = welcome.fights.filter((own) => !own.ended);
  client.on("lobby", (latest) => (lobby.value = latest));
  client.on("room", (latest) => (room.value = latest));
  client.on("letdown", (why) => {
    ticket.value = undefined;
    showError(why);
  });
  client.on("matched", (fight) => {
    ticket.value = undefined;
    track(fight);
    location.hash = links.fight(fight.id);
  });
  client.on("link", (link) => {
    reconnecting.value = link === "reconnecting";
    if (link === "reconnecting") viewer.value?.wake();
    if (link !== "closed" || player.value !== client) return;
    lose(client.failure);
    if (isUnknown(client.failure)) refused(welcome.token ?? "", account);
  });
  setPlaysHere(true);
  batch(() => {
    saveGuest({
      player: welcome.player ?? "",
      name: welcome.name ?? "",
      token: welcome.token ?? "",
      account,
      level: welcome.level ?? undefined,
      fights: Object.fromEntries(live.map(({ fight, mode }) => [fight, mode])),
    });
    player.value = client;
    room.value = client.room;
    ticket.value = welcome.ticket ? { mode: welcome.ticket.mode, sinceMs: Date.now() } : undefined;
    replaced.value = needsToken.value = false;
  });
  // A fight that cannot be followed says why on its own screen.
  for (const own of live) client.watch(own.fight).then(track, () => {});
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
