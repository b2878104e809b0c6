import { signal } from "@preact/signals";

/** The latest error's message, until it is dismissed or the screen changes. */
export const latestError = signal<string>();

export function sentenceOf(error: unknown): string {
  const cause = error instanceof Error ? error.message : String(error);
  return cause.charAt(0).toUpperCase() + cause.slice(1) + (/[.?!]$/.test(cause) ? "" : ".");
}

export function showError(error: unknown): void {
  latestError.value = sentenceOf(error);
}
