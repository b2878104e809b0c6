import { signal } from "@preact/signals";

/** The latest thing that went wrong, until it is dismissed or the screen changes. */
export const trouble = signal<string>();

export function sentenceOf(error: unknown): string {
  const cause = error instanceof Error ? error.message : String(error);
  return cause.charAt(0).toUpperCase() + cause.slice(1) + (/[.?!]$/.test(cause) ? "" : ".");
}

export function complain(error: unknown): void {
  trouble.value = sentenceOf(error);
}
