const FIRST_MS = 200;
const LONGEST_MS = 5_000;

/** Pauses that double, jittered so that a restarted server's clients do not return at once. */
export function backoffMs(failures: number): number {
  const longest = Math.min(FIRST_MS * 2 ** failures, LONGEST_MS);
  return (longest * (1 + Math.random())) / 2;
}
