/** What stands on the board. Each faces right, in a box of 60 by 90, with its foot at 30, 80. */

import type { ComponentChildren } from "preact";
import { byName } from "../../art/figure.tsx";
import { BONE, GOLD, IRON, OUTLINE, STEEL, WOOD } from "../../art/parts.tsx";
import type { ChestKind, Item } from "./apply.ts";
import { signOf } from "./words.ts";

/** Hues a golden angle apart, so that no two of twenty are alike. A leek also wears its number. */
export const colourOf = (side: number) => `hsl(${(side * 137.5 + 8) % 360} 90% 72%)`;

function Sprite({ shadow, children }: { shadow: number; children: ComponentChildren }) {
  return (
    <svg class="sprite outlined" viewBox="0 0 60 90" aria-hidden="true">
      <ellipse class="shadow" cx="30" cy="80" rx={shadow} ry={shadow * 0.4} />
      {children}
    </svg>
  );
}

const eyes = <path d="M29 46v3M38 46v3" stroke-width="4" />;
const GEAR = {
  brawler: <path d="m24 40 7 3M42 40l-6 3M30 54h7" stroke-width="2.5" />,
  sniper: (
    <>
      <path d="M17 44h16" />
      <circle cx="39" cy="46" r="6.5" fill="#ff6b5b" stroke-width="2.5" />
      <path d="M37 44h0" stroke="#fff" />
    </>
  ),
  poisoner: (
    <>
      <path d="M17 42h27v11H17z" fill="#7a4fd0" stroke-width="2.5" />
      <path d="m26 46 4 2M40 46l-4 2" stroke="#e5ff8a" />
    </>
  ),
  warden: <path d="M14 52V38q0-11 16-11t16 11v3H23v11zM30 27v14" fill={STEEL} stroke-width="2.5" />,
  gardener: (
    <path
      d="M19 33q0-10 11-10t11 10q13 1 14 6-25 4-50 0 1-5 14-6zM19 33h22"
      fill="#f2cf6b"
      stroke-width="2.5"
    />
  ),
};
const GEARS = new Map(Object.entries(GEAR));

function Gun({ item }: { item: Item }) {
  const length = Math.min(30, 12 + 2 * item.range[1]);
  const bore = item.area === "disc" ? 12 : 7;
  return (
    <g transform="translate(36 66)" stroke-width="2.5">
      <path d="M0 0h7v9H0z" fill={WOOD} />
      <rect
        x="-3"
        y={2 - bore}
        width={length}
        height={bore}
        rx="2"
        fill={item.area === "laser" ? STEEL : IRON}
      />
      <rect
        x={length - 8}
        y={1 - bore}
        width="6"
        height={bore + 2}
        rx="2"
        fill={signOf(item).colour}
      />
    </g>
  );
}

export function Leek({ build, colour, weapon }: { build: string; colour: string; weapon?: Item }) {
  return (
    <Sprite shadow={20}>
      <path d="M23 76l-4 6M30 77v6M37 76l4 6" />
      <path d="M20 38Q14 22 1 16q17-6 29 16zM40 38q5-18 19-24-19-4-29 18z" fill="#4cc45a" />
      <path d="M21 38Q17 14 31 1q11 14 8 37z" fill="#9bee6c" />
      <path d="M18 33q12-5 24 0l3 33q0 12-15 12T15 66z" fill="#fbfbe8" />
      <path d="M19.5 34q10.5-4 21 0l.5 7-5-3-5 4-6-4-6 4z" fill="#bfee8a" stroke="none" />
      {eyes}
      {GEARS.get(build)}
      <path
        d="M16 58 3 55l3 7-2 8 12-6zM15 57q15 4 30 0l1 8q-16 6-32 0z"
        fill={colour}
        stroke-width="2.5"
      />
      {weapon && <Gun item={weapon} />}
    </Sprite>
  );
}

export function Bulb({ name, colour }: { name: string; colour: string }) {
  const spiky = name === "thistle" || (name !== "sprout" && byName(name, [true, false]));
  return (
    <Sprite shadow={17}>
      {spiky ? (
        <path d="m25 52-9-14 9 3 5-12 5 12 9-3-9 14z" fill="#c583ff" />
      ) : (
        <path d="M30 52Q14 50 14 36q14 0 16 14 2-16 17-16 0 16-17 18z" fill="#6fd95a" />
      )}
      <path d="M30 48q4 7 11 10 8 6 4 15-4 7-15 7t-15-7q-4-9 4-15 7-3 11-10z" fill={colour} />
      <path d="M29 66v3M38 66v3" stroke-width="4" />
    </Sprite>
  );
}

const CHESTS: Record<ChestKind, [body: string, bands: string, lock: string]> = {
  wood_chest: ["#b9773f", "#7c4a28", "M26 58h8v9h-8z"],
  iron_chest: [IRON, "#565f80", "M30 56a6 6 0 1 0 .1 0z"],
  diamond_chest: ["#6fe3ff", "#fff", "m24 55h12l4 6-10 11-10-11z"],
};

export function Chest({ kind }: { kind: ChestKind }) {
  const [body, bands, lock] = CHESTS[kind];
  return (
    <Sprite shadow={27}>
      <path d="M8 82V58q0-13 12-13h20q12 0 12 13v24z" fill={body} />
      <path d="M14 47h6v35h-6zM40 47h6v35h-6z" fill={bands} stroke-width="2" />
      <path d="M8 62h44" />
      <path d={lock} fill={GOLD} stroke-width="2.5" />
    </Sprite>
  );
}

export function Grave() {
  return (
    <Sprite shadow={17}>
      <path d="M18 80V64q0-11 12-11t12 11v16z" fill={BONE} />
      <path d="M30 61v12M25 65h10" stroke={OUTLINE} stroke-width="2.5" />
    </Sprite>
  );
}

const rock = (
  <>
    <path d="m10 80 3-14 12-9 15 2 9 11 1 11-18 5z" fill="#8795a8" />
    <path d="m15 66 10-7 14 2 5 7-14 4z" fill="#b4bfcc" stroke="none" />
  </>
);
const bush = (
  <>
    <path d="M14 83q-11-8-1-17 0-12 12-10 9-8 16 2 11 1 8 11 8 10-4 14-16 4-31 0z" fill="#2c7d4a" />
    <path d="M19 66q2-5 8-3M34 65q5-2 8 3M26 75q4-3 8 0" stroke="#59b562" fill="none" />
  </>
);
const stump = (
  <>
    <path d="M15 64v12l-5 6 11-1q9 6 18 0l11 1-5-6V64z" fill="#8a5733" />
    <ellipse cx="30" cy="64" rx="15" ry="7" fill="#d9ac6e" />
    <ellipse cx="30" cy="64" rx="7" ry="2.5" fill="none" stroke="#a8763f" stroke-width="2" />
  </>
);

export function Obstacle({ seed }: { seed: string }) {
  return <Sprite shadow={24}>{byName(seed, [rock, bush, bush, rock, stump])}</Sprite>;
}
