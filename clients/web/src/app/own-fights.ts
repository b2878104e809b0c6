/** The player's live fights, which the playing tab follows whatever screen it shows. */

import type { LiveFight, Prompt } from "@fracas/client";
import { signal } from "@preact/signals";
import { guest, saveGuest } from "./guest.ts";

/** The open prompt of each, by the fight's id. */
export const openTurns = signal<Record<string, Prompt | undefined>>({});

const holders = new WeakMap<LiveFight, number>();

/** Keeps a fight followed until the last who holds it lets go. */
export function hold(fight: LiveFight): () => void {
  const count = (change: number) =>
    holders.set(fight, (holders.get(fight) ?? 0) + change).get(fight);
  count(1);
  return () => count(-1) || fight.unwatch();
}

/** Lists a fight as the player's, until it ends or the player is out. */
export function track(fight: LiveFight): void {
  if (fight.result || fight.out) {
    forget(fight.id);
    return;
  }
  const showTurn = (prompt?: Prompt) => {
    const { [fight.id]: _closed, ...others } = openTurns.value;
    openTurns.value = prompt ? { ...others, [fight.id]: prompt } : others;
  };
  const stop = () => {
    for (const undo of undos) undo();
    showTurn();
  };
  const undos = [
    fight.on("prompts", ([first]) => showTurn(first)),
    fight.on("failed", stop),
    fight.on("event", () => {
      if (!(fight.result || fight.out)) return;
      forget(fight.id);
      stop();
    }),
    hold(fight),
  ];
  showTurn(fight.openPrompts[0]);
  const who = guest.value;
  if (who) saveGuest({ ...who, fights: { ...who.fights, [fight.id]: fight.mode } });
}

export function forget(id: string): void {
  if (!guest.value?.fights?.[id]) return;
  const { [id]: _over, ...fights } = guest.value.fights;
  saveGuest({ ...guest.value, fights });
}
