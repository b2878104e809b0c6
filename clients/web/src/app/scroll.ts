/** Scrolling back to where a screen was left. The browser gives up before a list has loaded. */

import { recall, remember, visitId } from "./memory.ts";

let visit = "";
/** Where to be, until the screen is long enough or the visitor takes over. */
let wanted: number | undefined;

function approach(): void {
  if (wanted !== undefined) scrollTo(0, wanted);
}

function leave(): void {
  remember(`${visit} scroll`, wanted ?? scrollY);
}

function arrive(): void {
  visit = visitId();
  wanted = recall<number>(`${visit} scroll`) || undefined;
  scrollTo(0, wanted ?? 0);
}

export function keepScroll(): void {
  history.scrollRestoration = "manual";
  arrive();
  new ResizeObserver(approach).observe(document.body);
  // Firefox closes the sockets first, and the notice of that moves the page.
  addEventListener("beforeunload", () => (wanted ??= scrollY));
  addEventListener("pagehide", leave);
  // It comes before `hashchange`, while the screen that is left still has its length.
  addEventListener("popstate", () => {
    leave();
    arrive();
  });
  for (const input of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(input, () => (wanted = undefined), { passive: true });
  }
}
