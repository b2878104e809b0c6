/** The cells that a player can tap, or reach with the arrow keys. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { fighterIn } from "../../fight/scene.ts";
import { classes } from "../../widgets/words.ts";
import type { Turn } from "../drawing.ts";
import { type Board, itemIn, type Royale } from "./apply.ts";
import { aimable, distance, living, occupant } from "./field.ts";
import { neighbour, type Option } from "./options.ts";
import { on, tiles, viewBox } from "./projection.ts";

interface Props {
  board: Board;
  turn: Turn<Royale>;
  options: Option[];
  pointed?: Option;
  onPoint(option: Option): void;
}

export function Aiming({ board, turn, options, pointed, onPoint }: Props) {
  const group = useRef<HTMLFieldSetElement>(null);
  const actor = fighterIn(board, turn.fighter);
  const item = turn.held ? itemIn(board, turn.held) : undefined;
  const cells = options.map(({ cell }) => cell);
  const range = item && !item.area && !item.effects[0].bulb ? aimable(board, actor, item) : [];
  const targets = options.filter(({ area, cell }) => !area && occupant(board, cell));
  const tabStop =
    pointed ??
    options.toSorted(
      (one, other) => distance(one.cell, actor.cell) - distance(other.cell, actor.cell),
    )[0];
  // A finger cannot hover, so its first tap shows an area and its second fires.
  const previewing = useRef(false);
  // The keys also work from the controls, where the focus goes at each prompt.
  useLayoutEffect(() => {
    const steer = (event: KeyboardEvent) => {
      const { key, target } = event;
      if (!(target as Element).closest(".cells, .controls")) return;
      if (key === "Escape") turn.hold(null);
      if (!(tabStop && key.startsWith("Arrow"))) return;
      event.preventDefault();
      const next = pointed ? neighbour(options, pointed, key) : tabStop;
      group.current
        ?.querySelectorAll<HTMLElement>(".cell")
        [options.indexOf(next)]?.focus({ preventScroll: true });
    };
    addEventListener("keydown", steer);
    return () => removeEventListener("keydown", steer);
  });
  return (
    <>
      <svg
        class={classes("reach", item && "armed")}
        viewBox={viewBox(board.radius)}
        preserveAspectRatio="none"
        aria-hidden="true"
      >
        <path class="range" d={tiles(range, 0.9)} />
        <path class="options" d={tiles(cells, 0.84)} />
        {pointed && <path class="pointed" d={tiles(pointed.area ?? [pointed.cell], 0.92)} />}
      </svg>
      <fieldset ref={group} class="cells" aria-label="The board: choose a cell with the arrow keys">
        {targets.map((option) => (
          <button
            key={`body ${option.cell}`}
            type="button"
            class={classes("spot target", option === pointed && "pointed")}
            style={on(option.cell)}
            aria-hidden="true"
            tabIndex={-1}
            onClick={() => turn.act(option.action)}
          />
        ))}
        {living(board).map(({ id, cell }) => (
          <span key={id} class="spot taken" style={on(cell)} />
        ))}
        {options.map((option) => (
          <button
            key={String(option.cell)}
            type="button"
            class="spot cell"
            style={on(option.cell)}
            aria-label={option.label}
            tabIndex={option === tabStop ? 0 : -1}
            onFocus={() => onPoint(option)}
            onPointerEnter={({ pointerType }) => pointerType === "mouse" && onPoint(option)}
            onPointerDown={() => {
              previewing.current = option.area !== undefined && option !== pointed;
            }}
            onClick={() => {
              if (previewing.current) onPoint(option);
              else turn.act(option.action);
              previewing.current = false;
            }}
          />
        ))}
      </fieldset>
    </>
  );
}
