/** The parts of a figure. A weapon is drawn upright, with the hand at the origin. */

export interface Palette {
  main: string;
  dark: string;
  glow: string;
  skin: string;
}

export const OUTLINE = "#1a1230";
export const STEEL = "#dfe6f5";
export const IRON = "#98a3c2";
export const GOLD = "#ffc94d";
export const WOOD = "#9a6238";
export const BONE = "#f4ecd8";
export const SKINS = ["#ffd9b8", "#e9b083", "#b97a52", "#8d5a3c"] as const;

export const PALETTES = {
  ember: { main: "#f0563a", dark: "#a32633", glow: "#ffb238", skin: SKINS[1] },
  tide: { main: "#3b9cf0", dark: "#2450ad", glow: "#9df0ff", skin: SKINS[0] },
  moss: { main: "#62b552", dark: "#2c6e46", glow: "#d6ee72", skin: SKINS[2] },
  dusk: { main: "#9464e8", dark: "#50329b", glow: "#f2a6ff", skin: SKINS[0] },
  dawn: { main: "#f7f0dd", dark: "#d19a3a", glow: "#ffe27a", skin: SKINS[3] },
  grave: { main: "#565078", dark: "#322b52", glow: "#7df5c4", skin: "#cfd8e6" },
  bog: { main: "#b5763c", dark: "#6e4026", glow: "#ff8a4d", skin: "#8fcf5a" },
} satisfies Record<string, Palette>;

const boots = (fill: string) => (
  <path d="M42 104h13v17H39q-1-6 3-8zM62 104h13v9q7 2 6 8H62z" fill={fill} />
);

export const BODIES = {
  plate: (p: Palette) => (
    <>
      <path d="M42 72Q22 90 16 116q16 4 34-4z" fill={p.dark} />
      {boots(IRON)}
      <path d="M40 72h36l4 36q-22 6-44 0z" fill={p.main} />
      <path d="M41 72h34l1 20q-18 7-36 0z" fill={STEEL} />
      <path d="m59 80 5 5-5 6-5-6z" fill={p.glow} stroke-width="2" />
      <path d="M29 84q0-14 16-12l1 12zM87 83q0-13-15-11l-1 11z" fill={p.main} />
    </>
  ),
  robe: (p: Palette) => (
    <>
      <path d="M44 70h28q10 24 14 49-28 6-56 0 4-25 14-49z" fill={p.main} />
      <path d="M55 76h9l5 45H52z" fill={p.glow} stroke-width="2" />
      <path d="M42 70h33l8 13q-12 7-24 0-13 7-25 0z" fill={p.dark} />
    </>
  ),
  tunic: (p: Palette) => (
    <>
      <path d="M44 74Q28 72 14 82l9 3-4 9q14-4 26-12z" fill={p.glow} />
      {boots(p.dark)}
      <path d="M42 72h32l6 36-11-3-10 5-11-5-12 3z" fill={p.main} />
      <path d="M38 92h40v7H38z" fill={WOOD} stroke-width="2" />
      <path d="M55 91h9v9h-9z" fill={GOLD} stroke-width="2" />
      <path d="M40 70h36q0 11-16 13-18-1-20-13z" fill={p.glow} />
    </>
  ),
};

const head = (fill: string) => <rect x="34" y="31" width="50" height="44" rx="21" fill={fill} />;
const eyes = (
  <>
    <path d="M59 55v5M74 55v5" stroke-width="5" />
    <path d="m54 50 8 2.5M78 50l-7 2.5M64 67h5" stroke-width="2.2" />
  </>
);

export const FACES = {
  plain: (p: Palette) => (
    <>
      {head(p.skin)}
      <ellipse cx="51" cy="64" rx="4.5" ry="2.8" fill="#ff6b6b" opacity=".4" stroke="none" />
      {eyes}
    </>
  ),
  bearded: (p: Palette) => (
    <>
      {head(p.skin)}
      <path d="M42 60q10 7 24 3 10 3 17-3 0 20-19 30-20-10-22-30z" fill={BONE} />
      {eyes}
    </>
  ),
  eared: (p: Palette) => (
    <>
      <path d="M38 50 14 42q4 20 24 22zM80 50l19-8q-2 16-18 20z" fill={p.skin} />
      {head(p.skin)}
      {eyes}
    </>
  ),
  skull: (p: Palette) => (
    <>
      <path d="M34 52q0-21 25-21t25 21q0 11-7 14v9H50v-8q-16-2-16-15z" fill={BONE} />
      <path d="M57 55v2M74 55v2" stroke-width="11" />
      <path d="M58 56h0M74 56h0" stroke={p.glow} stroke-width="4" />
      <path d="M58 70v5M64 70v5M70 70v5" stroke-width="2" />
    </>
  ),
  masked: (p: Palette) => (
    <>
      {head(OUTLINE)}
      <path d="m54 54 8 3M78 54l-7 3" stroke={p.glow} stroke-width="4.5" />
    </>
  ),
};

const dome = (fill: string) => (
  <path d="M31 62V50q0-25 28-25t28 22H47v18q-10 4-16-3z" fill={fill} />
);
const fringe = (fill: string) => (
  <path d="M33 62q-7-35 26-35 27 0 27 21-9-1-14-7-9 9-24 7-2 12-15 14z" fill={fill} />
);

export const HEADGEAR = {
  bare: () => null,
  flame: (p: Palette) => (
    <>
      <path
        d="M34 62Q18 44 27 22q4 8 10 9Q36 12 54 2q-1 12 7 17 3-8 11-10-2 10 8 18 8 8 5 21-8-1-13-7-10 9-24 7-2 11-14 14z"
        fill={p.main}
      />
      <path
        d="M42 42q-4-8 3-19 4 8 11 9 1-4 5-5 10 5 10 9-12 8-29 6z"
        fill={p.glow}
        stroke="none"
      />
    </>
  ),
  wave: (p: Palette) => (
    <>
      <path
        d="M40 70q-12 10-27 3 11-5 10-22 0-36 36-40 17-1 22 11-9-3-12 4 18 4 17 23-9-1-14-8-9 9-24 7z"
        fill={p.main}
      />
      <path d="M32 50q1-26 25-31M43 40q4-8 13-9" stroke={p.glow} fill="none" />
    </>
  ),
  antlers: (p: Palette) => (
    <>
      <path
        d="M44 32Q28 26 24 6l8 6 3-9 4 14 7-5 4 17zM72 30q16-4 21-24l-8 6-4-9-3 14-7-5-4 16z"
        fill={BONE}
      />
      {fringe(p.dark)}
      <path
        d="M36 44q-2-12 11-12 1 11-11 12zM50 35q5-10 16-4-5 9-16 4z"
        fill={p.glow}
        stroke-width="2"
      />
    </>
  ),
  helm: (p: Palette) => (
    <>
      <path d="M62 27Q64 4 42 7 24 10 18 34q12-10 30-5z" fill={p.main} />
      {dome(STEEL)}
      <path d="M31 42h56v6H31z" fill={p.glow} stroke-width="2.5" />
    </>
  ),
  horns: (p: Palette) => (
    <>
      <path d="M36 42Q14 36 22 10q5 16 21 19zM80 40q21-6 14-30-5 16-21 19z" fill={BONE} />
      {dome(p.dark)}
      <path d="M60 25h9l1 27-5 4-5-4z" fill={p.glow} stroke-width="2.5" />
    </>
  ),
  hood: (p: Palette) => (
    <path
      d="M44 76Q26 72 27 48q0-10-9-20 16 2 26-4 34-10 45 26-10-9-24-8-22 2-21 34z"
      fill={p.dark}
    />
  ),
  hat: (p: Palette) => (
    <>
      <path d="M38 40q6-14 6-24-8-2-18 4Q36 0 56 4q14 8 24 36z" fill={p.main} />
      <path d="m41 31 35-1 4 9H38z" fill={p.glow} stroke-width="2.5" />
      <path d="M18 47q14-11 41-10 27-2 39 8-38 7-80 2z" fill={p.dark} />
    </>
  ),
  crown: (p: Palette) => (
    <>
      {fringe(p.dark)}
      <path d="m39 35-3-22 13 9 10-15 10 15 13-9-3 22q-20-5-40 0z" fill={GOLD} />
      <circle cx="59" cy="25" r="3.5" fill={p.main} stroke-width="2" />
    </>
  ),
  halo: (p: Palette) => (
    <>
      {fringe(p.glow)}
      <ellipse cx="58" cy="16" rx="20" ry="6" fill="none" stroke-width="9" />
      <ellipse cx="58" cy="16" rx="20" ry="6" fill="none" stroke={GOLD} stroke-width="4" />
    </>
  ),
  band: (p: Palette) => (
    <>
      <path d="m34 46-8-14 11-1-1-14 13 7 8-13 7 12 13-6 1 12 9 3-4 12z" fill={p.dark} />
      <path d="M34 44 16 42l5 7-4 9 18-8zM33 41h52v7H33z" fill={p.glow} stroke-width="2.5" />
    </>
  ),
};

const shaft = (top: number) => (
  <rect x="-2.5" y={top} width="5" height={26 - top} rx="2" fill={WOOD} stroke-width="2.5" />
);
const blade = (length: number) => (
  <>
    <path d={`M-5-10v${-length}l5-9 5 9v${length}z`} fill={STEEL} />
    <rect x="-11" y="-13" width="22" height="6" rx="3" fill={GOLD} stroke-width="2.5" />
  </>
);

export const WEAPONS = {
  none: () => null,
  sword: () => blade(42),
  dagger: () => blade(20),
  axe: () => (
    <>
      {shaft(-52)}
      <path d="M2-44q9-1 15-9 11 17 0 34-6-9-15-10z" fill={STEEL} />
    </>
  ),
  hammer: (p: Palette) => (
    <>
      {shaft(-40)}
      <rect x="-13" y="-52" width="29" height="21" rx="4" fill={IRON} />
      <path d="M-2-52h7v21h-7z" fill={p.glow} stroke-width="2" />
    </>
  ),
  spear: (p: Palette) => (
    <>
      {shaft(-54)}
      <path d="m0-76 8 18-8 7-8-7z" fill={STEEL} />
      <path d="m2-49 15 5-15 6z" fill={p.main} stroke-width="2" />
    </>
  ),
  trident: () => (
    <>
      {shaft(-46)}
      <path d="m-12-66 5 14h3l4-21 4 21h3l5-14q4 23-12 23t-12-23z" fill={GOLD} stroke-width="2.5" />
    </>
  ),
  staff: (p: Palette) => (
    <>
      {shaft(-46)}
      <circle cy="-54" r="15" fill={p.glow} opacity=".3" stroke="none" />
      <circle cy="-54" r="9" fill={p.glow} />
      <circle cx="-3" cy="-57" r="2.5" fill="#fff" stroke="none" />
    </>
  ),
  scythe: () => (
    <>
      {shaft(-62)}
      <path d="M-3-64q22-6 29 20-12-11-29-9z" fill={STEEL} />
    </>
  ),
  bow: () => (
    <>
      <path d="M-8-36v60" stroke={BONE} stroke-width="1.5" />
      <path d="M-9-38q30 31 0 64 16-33 0-64z" fill={WOOD} stroke-width="2.5" />
    </>
  ),
  bomb: (p: Palette) => (
    <>
      <circle cx="4" cy="-15" r="13" fill="#3d3660" />
      <path d="M7-28q1-7 8-7" fill="none" />
      <circle cx="16" cy="-36" r="4.5" fill={p.glow} stroke="none" />
    </>
  ),
};

export const SHIELD = (p: Palette) => (
  <>
    <path d="m36 78 16 6q1 21-16 30-17-9-16-30z" fill={p.dark} />
    <path d="m36 86 7 9-7 10-7-10z" fill={p.glow} stroke-width="2" />
  </>
);
