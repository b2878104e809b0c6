/** Range, sight and areas. A prompt lists no uses on empty cells, so the page works those out as the server does. */

import type { Board, Cell, Entity, Item } from "./apply.ts";

const CENTRE: Cell = [0, 0];

export const distance = ([x, y]: Cell, [a, b]: Cell) => Math.abs(x - a) + Math.abs(y - b);
export const same = (one: Cell, other: Cell) => distance(one, other) === 0;
export const living = (board: Board) => board.fighters.filter(({ life }) => life > 0);
export const occupant = (board: Board, cell: Cell) =>
  living(board).find((entity) => same(entity.cell, cell));

const onBoard = (board: Board, cell: Cell) => distance(cell, CENTRE) <= board.radius;
const isOpen = (board: Board, cell: Cell) =>
  onBoard(board, cell) && !board.obstacles.some((one) => same(one, cell));
const between = (value: number, one: number, other: number) => (value - one) * (value - other) <= 0;

export function disc([x, y]: Cell, radius: number): Cell[] {
  const span = Array.from({ length: 2 * radius + 1 }, (_, index) => index - radius);
  return span
    .flatMap((dx) => span.map((dy): Cell => [x + dx, y + dy]))
    .filter((cell) => distance(cell, [x, y]) <= radius);
}

function hides(blocker: Cell, start: Cell, end: Cell): boolean {
  const [x, y] = [blocker[0] - start[0], blocker[1] - start[1]];
  const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
  const inside =
    between(x, 0, dx) && between(y, 0, dy) && !same(blocker, start) && !same(blocker, end);
  return inside && 2 * Math.abs(x * dy - y * dx) < distance(start, end);
}

/** The cells that an item other than a summons can be aimed at. */
export function aimable(board: Board, { cell: start }: Entity, item: Item): Cell[] {
  const [nearest, furthest] = item.range;
  const blockers =
    item.needs_sight === false
      ? []
      : [...board.obstacles, ...living(board).map(({ cell }) => cell)];
  return disc(start, furthest).filter(
    (cell) =>
      distance(start, cell) >= nearest &&
      isOpen(board, cell) &&
      (item.area !== "laser" || cell[0] === start[0] || cell[1] === start[1]) &&
      !blockers.some((blocker) => hides(blocker, start, cell)),
  );
}

/** The cells that an item covers. */
export function covered(board: Board, { cell: start }: Entity, item: Item, aim: Cell): Cell[] {
  if (item.area !== "laser")
    return disc(aim, item.radius ?? 0).filter((cell) => isOpen(board, cell));
  const beam: Cell[] = [];
  for (let step = item.range[0]; step <= item.range[1]; step++) {
    const cell: Cell = [
      start[0] + Math.sign(aim[0] - start[0]) * step,
      start[1] + Math.sign(aim[1] - start[1]) * step,
    ];
    if (!(item.needs_sight === false ? onBoard : isOpen)(board, cell)) break;
    beam.push(cell);
  }
  return beam;
}
