import { Icon } from "../../art/icon.tsx";
import { distinctName, fighterIn } from "../../fight/scene.ts";
import { Legend, type Meaning } from "../../widgets/legend.tsx";
import { classes, counted, titled } from "../../widgets/words.ts";
import type { ControlsProps, StageProps } from "../drawing.ts";
import type { Duel, Move, Stat } from "./apply.ts";
import { MOVE_ICONS } from "./art.tsx";

const RESISTED_BY: Record<Stat, Stat> = { power: "technique", speed: "power", technique: "speed" };

export function describe(move: Move): string {
  switch (move.type) {
    case "heal":
      return `Heals, ${counted(move.uses, "use")} left`;
    case "raise":
      return `Raises its own ${move.stat}`;
    case "lower":
      return `Lowers the foe's ${move.stat}`;
    default:
      return `${titled(move.type)} ${move.strength}, against ${RESISTED_BY[move.type]}`;
  }
}

export function Controls({ scene, turn }: ControlsProps<Duel>) {
  return (
    <div class="choices">
      {fighterIn(scene.state, turn.fighter).moves.map((move) => {
        const action = turn.legal.find((legal) => legal.move === move.name);
        const chosen = turn.chosen?.move === move.name;
        return (
          <button
            key={move.name}
            type="button"
            class={classes("choice move", move.type, chosen && "chosen")}
            disabled={!action}
            onClick={() => action && turn.act(action)}
          >
            <b>
              {chosen ? (
                <Icon name="check" label="Your choice" />
              ) : (
                <Icon name={MOVE_ICONS[move.type]} />
              )}{" "}
              {move.name}
            </b>
            <small>{describe(move)}</small>
          </button>
        );
      })}
    </div>
  );
}

/** The moves that the controls do not explain. */
export function Moves({ scene, mine }: StageProps<Duel>) {
  return scene.state.fighters
    .filter(({ side }) => side !== mine)
    .map(({ id, moves }) => (
      <Legend
        key={id}
        title={`Moves of ${distinctName(scene, id)}`}
        meanings={moves.map(
          (move): Meaning => [
            <span class={`chip move ${move.type}`}>
              <Icon name={MOVE_ICONS[move.type]} />
            </span>,
            `${move.name}:`,
            describe(move),
          ],
        )}
      />
    ));
}
