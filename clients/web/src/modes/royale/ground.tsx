import { useMemo } from "preact/hooks";
import { Scenery } from "../../art/scenery.tsx";
import type { Board } from "./apply.ts";
import { disc } from "./field.ts";
import { across, down, on, tiles, viewBox } from "./projection.ts";
import { colourOf, Leek, Obstacle } from "./sprites.tsx";

/** The lawn and its obstacles, which are drawn once. */
export function Ground({ board: { radius, obstacles } }: { board: Board }) {
  return useMemo(() => {
    const cells = disc([0, 0], radius);
    const light = cells.filter((cell) => down(cell) % 2 !== 0);
    const tufts = cells.filter(([x, y]) => (x * x * 7 + y * 13 + x * y * 5) % 17 === 3);
    return (
      <>
        <svg class="lawn" viewBox={viewBox(radius)} preserveAspectRatio="none" aria-hidden="true">
          <path d={tiles(cells)} fill="#4c9457" />
          <path d={tiles(light)} fill="#549e5d" />
          <path
            d={tufts
              .map(
                (cell) =>
                  `M${across(cell) - 0.3} ${down(cell) - 0.1}l.15.4h.3l.15-.4-.2.2-.1-.4-.1.4z`,
              )
              .join("")}
            fill="#3f844d"
          />
        </svg>
        {obstacles.map((cell) => (
          <div key={String(cell)} class="spot obstacle" style={on(cell)}>
            <Obstacle seed={String(cell)} />
          </div>
        ))}
      </>
    );
  }, [radius, obstacles]);
}

const FURROWS = Array.from(
  { length: 15 },
  (_, index) => `M${index * 80 - 60} 330L${index * 220 - 1040} 620`,
).join("");

export function Poster() {
  return (
    <>
      <Scenery>
        <linearGradient id="royale-sky" x2="0" y2="1">
          <stop stop-color="#2a7fc0" />
          <stop offset=".55" stop-color="#c6f2dc" />
        </linearGradient>
        <path d="M0 0h1000v620H0z" fill="url(#royale-sky)" />
        <path
          d="M120 170h150M170 140h60M720 130h170M770 100h70"
          stroke="#fff"
          stroke-width="48"
          stroke-linecap="round"
          opacity=".8"
        />
        <path d="M0 290q160-110 340-10 150-60 300-5 200-120 360-10v200H0z" fill="#3d9460" />
        <path d="M0 330h1000v290H0z" fill="#63ad55" />
        <path d={FURROWS} stroke="#78c462" stroke-width="26" />
      </Scenery>
      <div class="figures leeks">
        {["gardener", "brawler", "sniper"].map((build, place) => (
          <Leek
            key={build}
            build={build}
            colour={colourOf(place + 2)}
            weapon={{
              kind: "weapon",
              level: 1,
              cost: 1,
              range: [1, 3 + 3 * place],
              effects: [{ type: "damage" }],
            }}
          />
        ))}
      </div>
    </>
  );
}
