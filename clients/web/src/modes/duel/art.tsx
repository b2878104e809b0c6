import { BEAST_KINDS, Beast, type BeastKind } from "../../art/beast.tsx";
import { byName, Figure, type Look } from "../../art/figure.tsx";
import type { IconName } from "../../art/icon.tsx";
import { GOLD, IRON, PALETTES, type Palette } from "../../art/parts.tsx";
import { Scenery } from "../../art/scenery.tsx";
import type { Move } from "./apply.ts";

export const MOVE_ICONS: Record<Move["type"], IconName> = {
  power: "bolt",
  speed: "wind",
  technique: "target",
  heal: "heart",
  raise: "up",
  lower: "down",
};

const BRASS = { main: "#c98a3a", dark: "#7a4d2a", glow: GOLD, skin: IRON };
const PEOPLE = new Map<string, Look>([
  ["Brawler", { palette: PALETTES.ember, body: "tunic", headgear: "band", weapon: "hammer" }],
  ["Rogue", { palette: PALETTES.dusk, body: "tunic", headgear: "hood", weapon: "dagger" }],
  ["Fencer", { palette: PALETTES.tide, body: "plate", headgear: "helm", weapon: "sword" }],
  [
    "Monk",
    {
      palette: { ...PALETTES.dawn, main: "#f59a3c" },
      body: "robe",
      headgear: "bare",
      weapon: "staff",
      face: "bearded",
    },
  ],
  [
    "Clockwork Knight",
    {
      palette: BRASS,
      body: "plate",
      headgear: "horns",
      weapon: "spear",
      face: "masked",
      shield: true,
    },
  ],
]);
const MONSTERS = new Map<string, [BeastKind, Palette]>([
  ["Bog Troll", ["troll", PALETTES.bog]],
  ["Dire Wolf", ["wolf", { ...PALETTES.ember, main: IRON, dark: "#565f80" }]],
  ["Marsh Wisp", ["wisp", PALETTES.tide]],
  ["Cave Spider", ["spider", PALETTES.dusk]],
  ["Ember Drake", ["drake", PALETTES.ember]],
]);

export function DuelistFigure({ name, monster }: { name: string; monster?: boolean }) {
  const palette = byName(name, Object.values(PALETTES));
  if (monster && !PEOPLE.has(name)) {
    const [kind, colours] = MONSTERS.get(name) ?? [byName(name, BEAST_KINDS, 1), palette];
    return <Beast kind={kind} palette={colours} />;
  }
  return (
    <Figure look={PEOPLE.get(name) ?? { ...byName(name, [...PEOPLE.values()], 1), palette }} />
  );
}

const STARS = Array.from(
  { length: 46 },
  (_, index) => `M${(index * 379) % 1000} ${(index * index * 53) % 300}h0`,
).join("");

/** A stone bridge under the moon. */
export function Backdrop() {
  return (
    <Scenery>
      <linearGradient id="duel-sky" x2="0" y2="1">
        <stop stop-color="#141a4a" />
        <stop offset=".65" stop-color="#4460b0" />
      </linearGradient>
      <path d="M0 0h1000v620H0z" fill="url(#duel-sky)" />
      <path d={STARS} stroke="#fff" stroke-width="3" stroke-linecap="round" opacity=".6" />
      <g fill="#eef2ff">
        <circle cx="500" cy="240" r="190" opacity=".06" />
        <circle cx="500" cy="240" r="155" opacity=".1" />
        <circle cx="500" cy="240" r="122" />
      </g>
      <path d="M450 190h0M548 270h0" stroke="#d3daf7" stroke-width="44" stroke-linecap="round" />
      <path
        d="M530 180h0M440 275h0M585 215h0"
        stroke="#d3daf7"
        stroke-width="20"
        stroke-linecap="round"
      />
      <path
        d="m0 290 110-90 90 80 70-40 160 110 90-30 90 26 150-126 80 60 70-70 90 80v330H0z"
        fill="#2d3b85"
      />
      <path d="m0 350 150-50 170 70 200 10 200-40 130-36 150 60v260H0z" fill="#212a68" />
      {[60, 130, 850, 935].map((x, index) => (
        <path
          key={x}
          transform={`translate(${x} ${170 + (index % 2) * 45})`}
          d="m0 0 34 70H16l34 66H24l40 74H8v40H-8v-40h-56l40-74h-26l34-66h-18z"
          fill="#151a4a"
        />
      ))}
      <path d="M0 392h1000v56H0z" fill="#7f8cc4" />
      <path d="M0 392h1000" stroke="#b9c4f0" stroke-width="5" />
      <path d="M0 448h1000v172H0z" fill="#2b2f66" />
      <path
        d="M0 420h1000M0 490h1000M0 540h1000"
        stroke="#141a4a"
        stroke-width="3"
        stroke-dasharray="110 14"
        opacity=".3"
      />
    </Scenery>
  );
}

export function Poster() {
  return (
    <>
      <Backdrop />
      <div class="figures facing">
        <DuelistFigure name="Fencer" />
        <DuelistFigure name="Ember Drake" monster />
      </div>
    </>
  );
}
