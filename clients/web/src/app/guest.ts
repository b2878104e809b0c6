/** What this browser remembers of its player. Where storage is refused, it lasts as long as the tab. */

import { signal } from "@preact/signals";
import { attempt } from "./memory.ts";

const GUEST_KEY = "fracas.v1.guest";
const ACCOUNT_KEY = "fracas.v1.account";
const PLAYING_KEY = "fracas.v1.playing";

/** A guest or, with `account`, the holder of a studio's token. */
export interface Guest {
  player: string;
  name: string;
  token: string;
  account?: boolean;
  /** The level that the studio's token sets. */
  level?: number;
  /** The mode of each of its live fights, by id, so that any tab can link back to them. */
  fights?: Record<string, string>;
}

const keyOf = (who: Guest) => (who.account ? ACCOUNT_KEY : GUEST_KEY);

function load(key: string): Guest | undefined {
  const kept = attempt(() => JSON.parse(localStorage.getItem(key) ?? "null"));
  const whole = [kept?.player, kept?.name, kept?.token].every((field) => typeof field === "string");
  return whole ? kept : undefined;
}

const loadGuest = () => load(ACCOUNT_KEY) ?? load(GUEST_KEY);

export const guest = signal(loadGuest());
addEventListener("storage", ({ key }) => {
  if (key === GUEST_KEY || key === ACCOUNT_KEY) guest.value = loadGuest();
});

export function saveGuest(who: Guest): void {
  guest.value = who;
  attempt(() => localStorage.setItem(keyOf(who), JSON.stringify(who)));
}

/** Forgetting an account brings back the guest that played before it. */
export function forgetGuest(): void {
  attempt(() => guest.value && localStorage.removeItem(keyOf(guest.value)));
  guest.value = loadGuest();
}

/** Whether this tab, of all the browser's, is the one that plays. It survives a reload. */
export const playsHere = () => attempt(() => sessionStorage.getItem(PLAYING_KEY)) === "true";

export function setPlaysHere(plays: boolean): void {
  attempt(() => sessionStorage.setItem(PLAYING_KEY, String(plays)));
}
