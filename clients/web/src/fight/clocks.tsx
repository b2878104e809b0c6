/** Who is on the clock, each side's bank, and who has lost their connection. */

import type { LiveFight } from "@fracas/client";
import { Icon } from "../art/icon.tsx";
import { useNow } from "../widgets/clock.ts";
import { SideName } from "../widgets/name.tsx";
import { duration } from "../widgets/words.ts";

const MOST_ROWS = 6;

export function Clocks({ fight }: { fight: LiveFight }) {
  useNow();
  const { clocks, banksMs, offline } = fight;
  const scene = { sides: [...fight.sides] };
  // In a crowd, those on the clock come first.
  const crowd = scene.sides.length > MOST_ROWS;
  const rank = (side: number) => Number(crowd && !clocks.some((each) => each.side === side));
  const ranked = [...fight.sides].sort((a, b) => rank(a.side) - rank(b.side));
  const rows = ranked.flatMap(({ side, bot }) => {
    const time = clocks.find((each) => each.side === side);
    const bankMs = banksMs?.[side];
    const gone = offline.includes(side);
    if (bot || !(time || gone || bankMs !== undefined)) return [];
    return (
      <li key={side}>
        <SideName scene={scene} side={side} />
        {gone && <span class="tag">Offline</span>}
        <span class="time">
          {time ? (
            <b>
              <Icon name="clock" /> {duration(time.ms_left)} {time.held && "(stopped)"}
            </b>
          ) : (
            bankMs !== undefined && <small>{duration(bankMs)} in the bank</small>
          )}
        </span>
      </li>
    );
  });
  return (
    <ul class="clocks" aria-label="Clocks">
      {rows.slice(0, MOST_ROWS)}
    </ul>
  );
}
