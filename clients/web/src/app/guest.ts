/** What this browser remembers of its player. Where storage is refused, it lasts as long as the tab. */

import { signal } from "@preact/signals";

const GUEST_KEY = "fracas.v1.guest";
const PLAYING_KEY = "fracas.v1.playing";

export interface Guest {
  player: string;
  name: string;
  token: string;
  /** Its latest fight, so that the home screen can link back to it. */
  fight?: string;
}

export function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function loadGuest(): Guest | undefined {
  const kept = attempt(() => JSON.parse(localStorage.getItem(GUEST_KEY) ?? "null"));
  const whole = [kept?.player, kept?.name, kept?.token, kept?.fight ?? ""].every(
    (field) => typeof field === "string",
  );
  return whole ? kept : undefined;
}

export const guest = signal(loadGuest());
addEventListener("storage", ({ key }) => {
  if (key === GUEST_KEY) guest.value = loadGuest();
});

export function saveGuest(who: Guest | undefined): void {
  guest.value = who;
  attempt(() => localStorage.setItem(GUEST_KEY, JSON.stringify(who ?? null)));
}

/** Whether this tab, of all the browser's, is the one that plays. It survives a reload. */
export const playsHere = () => attempt(() => sessionStorage.getItem(PLAYING_KEY)) === "true";

export function setPlaysHere(plays: boolean): void {
  attempt(() => sessionStorage.setItem(PLAYING_KEY, String(plays)));
}
