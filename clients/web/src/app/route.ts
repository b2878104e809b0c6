/** Where the page is. It is all in the address's fragment, so any screen can be shared or reloaded. */

import { signal } from "@preact/signals";

function read(): string[] {
  const parts = location.hash.split("/").slice(1).filter(Boolean);
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return parts;
  }
}

export const route = signal(read());
addEventListener("hashchange", () => {
  route.value = read();
});

const at = (...parts: string[]) => `#/${parts.map(encodeURIComponent).join("/")}`;

export const links = {
  home: at(),
  fight: (id: string) => at("fight", id),
  play: (mode: string) => at("play", mode),
  room: (mode: string, code: string) => at("play", mode, code),
  replays: at("replays"),
  leaderboard: (mode?: string) => (mode ? at("leaderboard", mode) : at("leaderboard")),
  history: (player?: string) => (player ? at("history", player) : at("history")),
};

export const absolute = (link: string) => new URL(link, location.href).href;
