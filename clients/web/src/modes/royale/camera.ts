/** What part of the board is on show. */

import { type Board, type Entity, type Item, mpLeft } from "./apply.ts";
import { living } from "./field.ts";
import { across, down } from "./projection.ts";

/** Half the width of the closest shot, which makes a cell wide enough for a finger. */
const CLOSEST = 7.5;
const MARGIN = 1.5;
/** A wide shot changes by whole steps, so that small moves do not shift it. */
const STEP = 3;

function shot({ radius }: Board, x: number, y: number, half: number) {
  const whole = radius + 1;
  const shown = Math.min(whole, Math.max(CLOSEST, half));
  const slack = shown < whole ? whole - shown + 1 : 0;
  const within = (value: number) => Math.max(-slack, Math.min(slack, value));
  return { "--closeness": whole / shown, "--pan-across": within(x), "--pan-down": within(y) };
}

/** All that an entity can reach, on foot or with the item that it holds. */
export function closeUp(board: Board, actor: Entity, item?: Item) {
  return shot(
    board,
    across(actor.cell),
    down(actor.cell),
    (item?.range[1] ?? mpLeft(actor)) + MARGIN,
  );
}

/** Frames all who still fight, so the view zooms in as they come together. */
export function wideShot(board: Board) {
  const cells = living(board).flatMap(({ cell, side }) => (side === null ? [] : [cell]));
  if (cells.length === 0) return shot(board, 0, 0, Infinity);
  const [x, y] = [extent(cells.map(across)), extent(cells.map(down))];
  return shot(board, x.middle, y.middle, Math.max(x.half, y.half) + 2 * MARGIN);
}

function extent(values: number[]) {
  const least = Math.floor(Math.min(...values) / STEP) * STEP;
  const most = Math.ceil(Math.max(...values) / STEP) * STEP;
  return { middle: (least + most) / 2, half: (most - least) / 2 };
}
