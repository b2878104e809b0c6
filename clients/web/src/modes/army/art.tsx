import { Beast, type BeastKind } from "../../art/beast.tsx";
import { byName, Figure, type Look } from "../../art/figure.tsx";
import { Icon } from "../../art/icon.tsx";
import { IRON, PALETTES, type Palette, STEEL } from "../../art/parts.tsx";
import { Scenery } from "../../art/scenery.tsx";
import { titled } from "../../widgets/words.ts";
import { lookOf } from "./spells.ts";

const { ember, tide, moss, dusk, dawn, grave, bog } = PALETTES;

const PEOPLE = new Map<string, Look>([
  [
    "Peasant",
    {
      palette: { ...bog, glow: "#e8d9a8", skin: ember.skin },
      body: "tunic",
      headgear: "band",
      weapon: "trident",
    },
  ],
  ["Infantry", { palette: tide, body: "tunic", headgear: "helm", weapon: "spear" }],
  [
    "Skeleton archer",
    { palette: grave, body: "tunic", headgear: "bare", weapon: "bow", face: "skull" },
  ],
  ["Knight", { palette: ember, body: "plate", headgear: "helm", weapon: "sword", shield: true }],
  [
    "Titan",
    {
      palette: { ...dawn, main: "#c98a3a", glow: "#9df0ff" },
      body: "plate",
      headgear: "horns",
      weapon: "hammer",
      face: "masked",
      shield: true,
    },
  ],
  ["Priest", { palette: dawn, body: "robe", headgear: "halo", weapon: "staff" }],
  ["Sorcerer", { palette: ember, body: "robe", headgear: "flame", weapon: "staff" }],
  ["Archmage", { palette: tide, body: "robe", headgear: "hat", weapon: "staff", face: "bearded" }],
  [
    "Goblin sorcerer",
    { palette: bog, body: "tunic", headgear: "bare", weapon: "bomb", face: "eared" },
  ],
  [
    "Shaman",
    {
      palette: { ...ember, skin: bog.skin },
      body: "robe",
      headgear: "horns",
      weapon: "staff",
      face: "eared",
    },
  ],
  [
    "Prophet",
    {
      palette: { ...bog, glow: tide.glow },
      body: "robe",
      headgear: "hood",
      weapon: "staff",
      face: "bearded",
    },
  ],
  [
    "Necromancer",
    { palette: grave, body: "robe", headgear: "hood", weapon: "scythe", face: "masked" },
  ],
  [
    "Banshee",
    {
      palette: { ...dusk, main: "#cfc6f5", skin: grave.skin },
      body: "robe",
      headgear: "wave",
      weapon: "none",
    },
  ],
  [
    "Lich",
    {
      palette: { ...dusk, glow: grave.glow },
      body: "robe",
      headgear: "crown",
      weapon: "staff",
      face: "skull",
    },
  ],
  [
    "Dryad",
    {
      palette: { ...moss, skin: "#c9ea9a" },
      body: "tunic",
      headgear: "wave",
      weapon: "bow",
      face: "eared",
    },
  ],
  ["Druid", { palette: moss, body: "robe", headgear: "antlers", weapon: "staff", face: "bearded" }],
  [
    "Moon high priest",
    { palette: dusk, body: "robe", headgear: "halo", weapon: "staff", face: "eared" },
  ],
]);
const BEASTS = new Map<string, [BeastKind, Palette]>([
  ["Wolf rider", ["wolf", { ...ember, main: IRON, dark: "#565f80" }]],
  ["Troll", ["troll", bog]],
  ["Treant", ["troll", { ...moss, main: "#6e4026", dark: moss.main, skin: "#a87445" }]],
  ["Machine dragon", ["drake", { ...ember, main: STEEL, dark: "#565f80" }]],
]);

/** A unit of a studio's own gets a look by its name. */
export function UnitFigure({ name }: { name: string }) {
  const beast = BEASTS.get(name);
  if (beast) return <Beast kind={beast[0]} palette={beast[1]} />;
  return (
    <Figure
      look={
        PEOPLE.get(name) ?? {
          ...byName(name, [...PEOPLE.values()]),
          palette: byName(name, Object.values(PALETTES), 1),
        }
      }
    />
  );
}

export function SpellChip({ spell }: { spell: string }) {
  const { icon, colour } = lookOf(spell);
  return (
    <span class="chip" style={{ "--stat": colour }}>
      <Icon name={icon} /> {titled(spell)}
    </span>
  );
}

const TUFTS = Array.from(
  { length: 60 },
  (_, index) =>
    `M${(index * 379) % 1000} ${170 + ((index * index * 53) % 440)}l-4-8m8 8v-11m4 11 4-8`,
).join("");

/** A plain between two castles, with a trodden road down its middle. */
export function Backdrop() {
  return (
    <Scenery align="xMidYMin">
      <linearGradient id="army-sky" x2="0" y2="1">
        <stop stop-color="#57357f" />
        <stop offset="1" stop-color="#ffb46b" />
      </linearGradient>
      <radialGradient id="army-plain" cy=".2" r=".85">
        <stop stop-color="#b9b45e" />
        <stop offset=".55" stop-color="#74924d" />
        <stop offset="1" stop-color="#35584a" />
      </radialGradient>
      <path d="M0 0h1000v120H0z" fill="url(#army-sky)" />
      <circle cx="500" cy="98" r="40" fill="#ffe9b0" />
      <path
        d="m0 70 90-34 110 46 90-24 130 44h160l120-46 100 26 110-48 90 36v60H0z"
        fill="#7a4f8c"
      />
      {[285, 715].map((x, side) => (
        <g key={x} transform={`translate(${x} 112)`}>
          <path
            d="M-44 0v-40h6v5h6v-5h6v16h14v-30h6v5h12v-5h6v30h14v-16h6v5h6v-5h6V0z"
            fill="#43305f"
          />
          <path
            d="M0-49v-20l16 5-14 5"
            fill={side ? "#ff9cc0" : "#6fdcf7"}
            stroke="#43305f"
            stroke-width="2"
          />
        </g>
      ))}
      <path d="M0 104q250 10 500 2t500-2v516H0z" fill="url(#army-plain)" />
      <path
        d="M494 106q-30 90-14 190t-60 324h170q-70-200-56-320t-28-194z"
        fill="#e0c287"
        opacity=".45"
      />
      <path d={TUFTS} stroke="#2f5a3c" stroke-width="2" stroke-linecap="round" opacity=".35" />
    </Scenery>
  );
}

export function Poster() {
  return (
    <>
      <Backdrop />
      <div class="figures">
        <UnitFigure name="Archmage" />
        <UnitFigure name="Knight" />
        <UnitFigure name="Lich" />
      </div>
    </>
  );
}
