/** What a tap on the board can do in a turn. */

import { fighterIn, type Scene } from "../../fight/scene.ts";
import { titled } from "../../widgets/words.ts";
import type { Turn } from "../drawing.ts";
import { type Board, type Cell, itemIn, type Royale } from "./apply.ts";
import { aimable, covered, living, same } from "./field.ts";
import { across, down } from "./projection.ts";
import { nameOf } from "./words.ts";

export interface Option {
  cell: Cell;
  action: Royale["action"];
  label: string;
  /** For an item that hits more than the aimed cell. */
  area?: Cell[];
  /** Who stands in that area. */
  hits?: string;
}

/** The steps or, with an item held, its uses: in the order in which the board is read. */
export function optionsOf(scene: Scene<Board>, turn: Turn<Royale>): Option[] {
  const options = turn.held ? uses(scene, turn, turn.held) : steps(turn);
  return options.sort(
    (one, other) => down(one.cell) - down(other.cell) || across(one.cell) - across(other.cell),
  );
}

function steps({ legal }: Turn<Royale>): Option[] {
  return legal.flatMap((action) =>
    action.type === "move"
      ? [{ cell: action.cell, action, label: `Move to ${action.cell.join(", ")}` }]
      : [],
  );
}

function uses(scene: Scene<Board>, { fighter, legal }: Turn<Royale>, name: string): Option[] {
  const board = scene.state;
  const item = itemIn(board, name);
  const actor = fighterIn(board, fighter);
  if (item.area) {
    return aimable(board, actor, item).map((cell) => {
      const area = covered(board, actor, item, cell);
      const hit = living(board).filter((entity) => area.some((one) => same(one, entity.cell)));
      const hits =
        hit.map(({ id }) => (id === fighter ? "yourself" : nameOf(scene, id))).join(", ") ||
        "nobody";
      return {
        cell,
        area,
        hits,
        action: { type: "use", item: name, cell },
        label: `${titled(name)} at ${cell.join(", ")}: hits ${hits}`,
      };
    });
  }
  return legal.flatMap((action) => {
    if (action.type !== "use" || action.item !== name) return [];
    const { target = fighter, cell = fighterIn(board, target).cell } = action;
    return [
      {
        cell,
        action,
        label: `${titled(name)} ${action.cell ? `at ${cell.join(", ")}` : `on ${nameOf(scene, target)}`}`,
      },
    ];
  });
}

/** The option that an arrow key leads to. Left and right pass through them all; up and down change row. */
export function neighbour(options: Option[], from: Option, key: string): Option {
  if (key === "ArrowLeft") return options[options.indexOf(from) - 1] ?? from;
  if (key === "ArrowRight") return options[options.indexOf(from) + 1] ?? from;
  const rows = ({ cell }: Option) => (down(cell) - down(from.cell)) * (key === "ArrowUp" ? -1 : 1);
  // Rows are staggered: leaning left and right by turns keeps a run of presses in one column.
  const column = across(from.cell) + (down(from.cell) % 2 ? 0.5 : -0.5);
  const away = (option: Option) => rows(option) + Math.abs(across(option.cell) - column);
  return (
    options.filter((option) => rows(option) > 0).sort((one, other) => away(one) - away(other))[0] ??
    from
  );
}
