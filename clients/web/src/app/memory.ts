/** What a tab remembers through a reload and the Back button. */

import { useState } from "preact/hooks";

const MEMORY_KEY = "fracas.v1.memory";
const MOST_REMEMBERED = 200;

/** A browser may refuse its storage. */
export function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const memory = new Map<string, unknown>(
  attempt(() => new Map(JSON.parse(sessionStorage.getItem(MEMORY_KEY) ?? "[]"))),
);

export const recall = <T>(key: string) => (memory.get(key) ?? undefined) as T | undefined;

export function remember(key: string, value: unknown): void {
  memory.delete(key);
  memory.set(key, value);
  for (const oldest of [...memory.keys()].slice(0, -MOST_REMEMBERED)) memory.delete(oldest);
  attempt(() => sessionStorage.setItem(MEMORY_KEY, JSON.stringify([...memory])));
}

/** State that is still there after a reload. `key` must not change. */
export function useRemembered<T>(key: string, first: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => recall<T>(key) ?? first);
  return [
    value,
    (next) => {
      remember(key, next);
      setValue(next);
    },
  ];
}

/** Names this entry of the tab's history. A link to the same address makes another. */
export function visitId(): string {
  if (typeof history.state !== "string") history.replaceState(String(Math.random()), "");
  return history.state;
}

/** State that Back and a reload return to, and that a link starts afresh. */
export const useKept = <T>(name: string, first: T) => useRemembered(`${visitId()} ${name}`, first);
