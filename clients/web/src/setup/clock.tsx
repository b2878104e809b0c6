/** Choosing a private room's clock, and saying what one is. */

import type { wire } from "@fracas/client";
import { duration } from "../widgets/words.ts";

const CLOCKS: (wire.Clock | undefined)[] = [
  undefined,
  { turn_seconds: 5 },
  { turn_seconds: 15 },
  { turn_seconds: 60 },
  { turn_seconds: 5, bank_seconds: 180, increment_seconds: 2 },
  { turn_seconds: 30, bank_seconds: 600 },
  { turn_seconds: 86_400 },
  { turn_seconds: 3 * 86_400 },
];

export function clockInWords(clock: wire.Clock): string {
  const parts = [`${duration(clock.turn_seconds * 1000)} a turn`];
  if (clock.bank_seconds) parts.push(`${duration(clock.bank_seconds * 1000)} bank`);
  if (clock.increment_seconds) parts.push(`+${duration(clock.increment_seconds * 1000)}`);
  return parts.join(", ");
}

export function ClockPicker(props: { value?: wire.Clock; onChange(clock?: wire.Clock): void }) {
  return (
    <div class="setting">
      <label for="clock">
        <b>Clock</b> <small>For a private room.</small>
      </label>
      <select
        id="clock"
        value={CLOCKS.findIndex((clock) => JSON.stringify(clock) === JSON.stringify(props.value))}
        onChange={({ currentTarget }) => props.onChange(CLOCKS[Number(currentTarget.value)])}
      >
        {CLOCKS.map((clock, index) => {
          const words = clock ? clockInWords(clock) : "The game's own";
          return (
            <option key={words} value={index}>
              {words}
            </option>
          );
        })}
      </select>
    </div>
  );
}
