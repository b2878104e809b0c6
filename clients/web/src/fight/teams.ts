import type { FightEnded, Side } from "./scene.ts";

/** A fight from before teams names none, so each side is its own. */
export const teamOf = ({ side, team }: Side) => team ?? side;

export function teamsOf(sides: Side[]): Side[][] {
  const numbers = [...new Set(sides.map(teamOf))];
  return numbers.map((team) => sides.filter((side) => teamOf(side) === team));
}

export function winnersOf({ winner, winners }: FightEnded): number[] {
  return winners ?? (winner === null ? [] : [winner]);
}
