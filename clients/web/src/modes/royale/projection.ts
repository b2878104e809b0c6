/** The board is drawn turned by an eighth, which makes its diamond a rectangle. Lengths are in half cells. */

import type { Cell } from "./apply.ts";

export const across = ([x, y]: Cell) => x - y;
export const down = ([x, y]: Cell) => x + y;

/** The style that stands an element of class `spot` on a cell. */
export const on = (cell: Cell) => ({ "--across": across(cell), "--down": down(cell) });

/** An SVG path of cells, each shrunk to `size`. */
export function tiles(cells: Cell[], size = 1): string {
  return cells
    .map(
      (cell) =>
        `M${across(cell) - size} ${down(cell)}l${size} ${-size} ${size} ${size} ${-size} ${size}z`,
    )
    .join("");
}

export function viewBox(radius: number): string {
  const half = radius + 1;
  return `${-half} ${-half} ${2 * half} ${2 * half}`;
}
