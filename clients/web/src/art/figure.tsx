/** A fighter put together from parts. It faces right, in a box of 120 by 130, with its feet at 122. */

import { BODIES, FACES, HEADGEAR, type Palette, SHIELD, WEAPONS } from "./parts.tsx";

export interface Look {
  palette: Palette;
  body: keyof typeof BODIES;
  headgear: keyof typeof HEADGEAR;
  weapon: keyof typeof WEAPONS;
  face?: keyof typeof FACES;
  shield?: boolean;
}

export function Figure({ look }: { look: Look }) {
  const { palette } = look;
  return (
    <svg class="figure outlined" viewBox="0 0 120 130" aria-hidden="true">
      <ellipse class="shadow" cx="58" cy="121" rx="34" ry="7" />
      <g class="breathing">
        {BODIES[look.body](palette)}
        {FACES[look.face ?? "plain"](palette)}
        {HEADGEAR[look.headgear](palette)}
        <g transform="translate(88 92) rotate(14)">
          {WEAPONS[look.weapon](palette)}
          <circle r="6.5" fill={palette.skin} />
        </g>
        {look.shield ? SHIELD(palette) : <circle cx="35" cy="95" r="6.5" fill={palette.skin} />}
      </g>
    </svg>
  );
}

/** One of `choices`, always the same for a name, so that a studio's own content gets a look too. */
export function byName<T>(name: string, choices: readonly T[], salt = 0): T {
  let hash = 2166136261 + salt;
  for (const letter of name) hash = Math.imul(hash ^ (letter.codePointAt(0) ?? 0), 16777619);
  return choices[(hash >>> 8) % choices.length] as T;
}
