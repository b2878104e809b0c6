/** Fighters that are not people, in the same box as a `Figure`. */

import { BONE, GOLD, type Palette } from "./parts.tsx";

const glare = (x: number, y: number, fill: string) => (
  <path d={`m${x} ${y} 11 4q-3 6-8 4t-3-8z`} fill={fill} stroke-width="2" />
);

const BEASTS = {
  wolf: (p: Palette) => (
    <>
      <path d="M26 84Q2 80 5 50q8 14 26 17z" fill={p.dark} />
      <path d="M36 98h11v23H35zM72 98h12v16l6 7H73z" fill={p.dark} />
      <path
        d="M22 82q0-20 24-20l14-6 26 22q0 14-14 24v12l6 7H60l-2-17H38l-8 8 4 9H19l-2-14q5-8 5-25z"
        fill={p.main}
      />
      <path
        d="m62 44 1-22 15 16 9-15 5 20q6 6 8 13l15 5q1 12-16 14l-7 10-7-5-7 12-7-12-12 3 3-12-10-3 10-10z"
        fill={p.main}
      />
      <path d="m92 71 3 8 4-7 4 6 3-8z" fill={BONE} stroke-width="2" />
      <path d="M112 61h2" stroke-width="6" />
      {glare(80, 49, p.glow)}
    </>
  ),
  drake: (p: Palette) => (
    <>
      <path d="M52 76 44 20 4 40q14 4 12 18 14 0 14 14 12-4 16 10z" fill={p.dark} />
      <path d="M44 20 16 58M44 20 30 72" stroke-width="2" />
      <path d="M38 98Q16 104 5 86q-2 32 36 30z" fill={p.main} />
      <path d="M64 58Q34 76 36 108l-2 13h22l2-8h10l2 8h20l-5-12q8-24-1-46z" fill={p.main} />
      <path d="M72 68q-18 20-12 43h18q12-20 5-43z" fill={p.glow} stroke-width="2" />
      <path d="M66 84h19M61 97h22" stroke-width="2" />
      <path d="M66 36 54 12l24 17zM78 30 76 8l14 24z" fill={BONE} />
      <path d="M58 48q0-20 22-20 14 0 19 14 17 1 16 14 0 13-32 14-25 0-25-22z" fill={p.main} />
      <path d="m90 60 4 6 4-6 4 5 4-6z" fill={BONE} stroke-width="2" />
      <path d="M107 49h1" />
      {glare(79, 41, GOLD)}
    </>
  ),
  spider: (p: Palette) => (
    <>
      {[9, 4].map((width) => (
        <path
          key={width}
          d="M56 92 20 84 6 120M56 96l-22 2-8 22M72 94l28-12 14 38M72 98l20 4 4 18"
          fill="none"
          stroke-width={width}
          stroke={width === 4 ? p.dark : undefined}
        />
      ))}
      <circle cx="44" cy="68" r="30" fill={p.main} />
      <path d="m34 50 18 2-16 28 20 0z" fill={p.glow} stroke-width="2" />
      <path d="m70 102 4 14 6-12 8 11 3-15z" fill={BONE} stroke-width="2" />
      <ellipse cx="76" cy="88" rx="22" ry="19" fill={p.dark} />
      <path d="M74 90h0M88 90h0" stroke={p.glow} stroke-width="9" />
      <path d="M67 81h0M77 79h0M87 80h0" stroke={p.glow} stroke-width="4" />
    </>
  ),
  wisp: (p: Palette) => (
    <>
      <circle cx="60" cy="68" r="46" fill={p.glow} opacity=".2" stroke="none" />
      <path
        d="M58 12q2 18 16 24 2-8 8-11-2 14 6 26 16 40-22 50-16 4-34 14 2-10 8-17-24-22-6-52 2 7 8 9-4-26 16-43z"
        fill={p.main}
      />
      <path d="M60 44q24 14 22 32-4 18-22 16-20-4-16-22 4-12 16-26z" fill={p.glow} stroke="none" />
      <path d="M60 68v6M75 68v6" stroke-width="6" />
      <path d="M65 83q3 2 6 0" stroke-width="2" />
    </>
  ),
  troll: (p: Palette) => (
    <>
      <path d="M34 98h20v23H30zM64 98h20l5 23H64z" fill={p.skin} />
      <path d="M96 92 93 40q3-16 14-14t8 18l-11 50z" fill={p.main} />
      <path d="M20 66q4-34 42-34 32 4 32 40 0 20-10 30H32q-14-12-12-36z" fill={p.skin} />
      <path d="M28 92q28 8 60 0l-2 16-12-3-12 8-12-8-20 4z" fill={p.dark} />
      <path d="M34 56Q8 66 12 98q10 12 22 2-2-14 6-26" fill={p.skin} />
      <circle cx="99" cy="88" r="11" fill={p.skin} />
      <path d="m52 34 2-14 7 7 7-10 5 10 9-4v12z" fill={p.dark} />
      <path d="M48 46q0-16 20-16t21 16q8 22-20 24-26-2-21-24z" fill={p.skin} />
      <path d="M58 61h26M61 40l8 3M86 40l-7 3" stroke-width="2.5" />
      <path d="m59 61 2-9 5 9zM77 61l5-9 2 9z" fill={BONE} stroke-width="2" />
      <path d="M67 47h0M80 47h0" stroke-width="5" />
    </>
  ),
};

export type BeastKind = keyof typeof BEASTS;
export const BEAST_KINDS = Object.keys(BEASTS) as BeastKind[];

export function Beast({ kind, palette }: { kind: BeastKind; palette: Palette }) {
  return (
    <svg class="figure outlined" viewBox="0 0 120 130" aria-hidden="true">
      <ellipse class="shadow" cx="58" cy="121" rx="44" ry="7" />
      <g class="breathing">{BEASTS[kind](palette)}</g>
    </svg>
  );
}
