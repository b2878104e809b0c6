/** Where the page is. It is all in the address's fragment, so any screen can be shared or reloaded. */

import { signal } from "@preact/signals";

const TOKEN = /[?&]token=([^&]*)/;

/** A studio's token, from a link such as `#/play/duel?token=…`. */
export const linkedToken = signal<string>();

function read(): string[] {
  const token = TOKEN.exec(location.hash)?.[1];
  if (token !== undefined) {
    // It must not stay in an address that may be copied or bookmarked.
    history.replaceState(history.state, "", location.hash.replace(TOKEN, ""));
    linkedToken.value = token;
  }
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

const at = (...parts: (string | undefined)[]) =>
  `#/${parts.flatMap((part) => (part ? encodeURIComponent(part) : [])).join("/")}`;

export const links = {
  home: at(),
  fight: (id: string) => at("fight", id),
  play: (mode: string) => at("play", mode),
  room: (mode: string, code: string) => at("play", mode, code),
  live: (mode?: string) => at("live", mode),
  replays: (mode?: string) => at("replays", mode),
  file: at("file"),
  leaderboard: (mode?: string) => at("leaderboard", mode),
  tournaments: at("tournaments"),
  tournament: (id: string) => at("tournament", id),
  entry: (tournament: string) => at("tournament", tournament, "enter"),
  history: (player?: string) => at("history", player),
};

export const absolute = (link: string) => new URL(link, location.href).href;
