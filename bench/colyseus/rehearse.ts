// Plays the fights given on stdin with the engine's dice, and prints what happened in them.

import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";
import { type Action, Arena, type Content, type Dice, type Hero } from "./arena.ts";

interface Script {
  content: Content;
  fights: { seed: string; teams: Hero[][]; actions: Action[] }[];
}

function diceOf(seed: string): Dice {
  let draws = 0;
  return (bound) => {
    const digest = createHash("sha256").update(`${seed}\0${++draws}`).digest("hex");
    return Number(BigInt(`0x${digest}`) % BigInt(bound));
  };
}

const { content, fights } = (await json(process.stdin)) as Script;
const played = fights.map(({ seed, teams, actions }) => {
  const arena = new Arena(content, teams, diceOf(seed));
  const opening = structuredClone(arena.view);
  const turns = actions.map((action) => {
    const prompt = structuredClone({ sheet: arena.active, legal: arena.legal });
    return { ...prompt, events: arena.play(action) };
  });
  return { opening, turns, winner: arena.winner };
});
console.log(JSON.stringify(played));
