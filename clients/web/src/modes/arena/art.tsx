import { byName, Figure, type Look } from "../../art/figure.tsx";
import { Icon } from "../../art/icon.tsx";
import { SKINS } from "../../art/parts.tsx";
import { Scenery } from "../../art/scenery.tsx";
import { titled } from "../../widgets/words.ts";
import type { CatalogHero } from "./apply.ts";
import { buffLook, elementLook } from "./rules.ts";

/** A hero looks like its stats: armour for defense, a robe for the holy, and arms by its skill. */
export function HeroFigure({
  hero,
}: {
  hero: Pick<CatalogHero, "name" | "element" | "defense" | "skill">;
}) {
  const { name, element, defense, skill } = hero;
  const { palette, headgear } = elementLook(element);
  const heavy = defense >= 1800;
  const look: Look = {
    palette: { ...palette, skin: byName(name, SKINS) },
    body: skill === "holy" ? "robe" : defense >= 900 ? "plate" : "tunic",
    headgear: heavy ? byName(name, ["horns", "helm"]) : byName(name, headgear, 1),
    weapon: heavy ? byName(name, ["hammer", "axe"], 2) : byName(name, buffLook(skill).arms, 2),
    face: defense >= 2400 ? "bearded" : "plain",
    shield: defense >= 1500,
  };
  return <Figure look={look} />;
}

/** An element with no sign of its own shows its initial. */
export function ElementBadge({ element }: { element: string }) {
  const { icon, colour } = elementLook(element);
  const name = titled(element);
  return (
    <span class="element" style={{ "--element": colour }} title={name} role="img" aria-label={name}>
      {icon ? <Icon name={icon} /> : name[0]}
    </span>
  );
}

/** A buff with no sign of its own shows its first letters. */
export function BuffSign({ buff, label }: { buff: string; label?: string }) {
  const { icon } = buffLook(buff);
  if (icon) return <Icon name={icon} label={label} />;
  return (
    <span class="initials" role="img" aria-label={label} aria-hidden={!label}>
      {titled(buff).slice(0, 2)}
    </span>
  );
}

const ARCHES = Array.from({ length: 17 }, (_, index) => index * 60 - 10);
const CROWD = ["#ffb238", "#f0563a", "#9df0ff", "#f2a6ff", "#fff3d6"];

/** The colosseum at dusk. */
export function Backdrop() {
  return (
    <Scenery>
      <linearGradient id="arena-sky" x2="0" y2="1">
        <stop stop-color="#3a2478" />
        <stop offset=".6" stop-color="#d4587a" />
        <stop offset="1" stop-color="#ffab63" />
      </linearGradient>
      <radialGradient id="arena-sand" cy=".45" r=".7">
        <stop stop-color="#f3c583" />
        <stop offset=".6" stop-color="#cf8b5b" />
        <stop offset="1" stop-color="#75405a" />
      </radialGradient>
      <path d="M0 0h1000v130H0z" fill="url(#arena-sky)" />
      <circle cx="500" cy="112" r="52" fill="#ffe3a1" />
      <path d="M0 40q500 130 1000 0v260H0z" fill="#4a2a66" />
      {ARCHES.map((x, index) => (
        <g key={x} transform={`translate(${x} ${120 - ((x - 470) / 500) ** 2 * 62})`}>
          <path d="M12 52V22a18 18 0 0 1 36 0v30z" fill="#2a1847" />
          {[20, 30, 40].map((seat, place) => (
            <circle
              key={seat}
              cx={seat}
              cy={44 - ((index + place) % 2) * 5}
              r="4.5"
              fill={CROWD[(index * 2 + place) % CROWD.length]}
              opacity=".75"
            />
          ))}
        </g>
      ))}
      <path d="M0 108q500 124 1000 0v200H0z" fill="#6d3d73" />
      <path d="M0 108q500 124 1000 0" fill="none" stroke="#a05f86" stroke-width="6" />
      {[130, 320, 680, 870].map((x) => (
        <path
          key={x}
          d={`M${x - 17} ${168 - ((x - 500) / 500) ** 2 * 62}h34v52l-17-11-17 11z`}
          fill={x < 500 ? "#39b8d8" : "#ee5d8f"}
          stroke="#2a1847"
          stroke-width="3"
        />
      ))}
      <path d="M0 250q500-90 1000 0v370H0z" fill="url(#arena-sand)" />
      <g fill="none" stroke="#fff0cf" opacity=".3">
        <ellipse cx="500" cy="430" rx="400" ry="160" stroke-width="5" />
        <ellipse cx="500" cy="430" rx="372" ry="144" stroke-width="2" stroke-dasharray="4 16" />
        <ellipse cx="500" cy="430" rx="120" ry="48" stroke-width="4" />
        <path d="m500 382 104 72H396z" stroke-width="4" />
      </g>
    </Scenery>
  );
}

export function Poster() {
  return (
    <>
      <Backdrop />
      <div class="figures">
        <HeroFigure hero={{ name: "Nerith", element: "water", defense: 1500, skill: "defense" }} />
        <HeroFigure hero={{ name: "Cindrel", element: "fire", defense: 900, skill: "attack" }} />
        <HeroFigure hero={{ name: "Orrock", element: "earth", defense: 2400, skill: "attack" }} />
      </div>
    </>
  );
}
