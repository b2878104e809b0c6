import { Icon } from "../../art/icon.tsx";
import { fighterIn } from "../../fight/scene.ts";
import { counted, titled } from "../../widgets/words.ts";
import type { ControlsProps } from "../drawing.ts";
import type { Duel, Move, Stat } from "./apply.ts";
import { MOVE_ICONS } from "./art.tsx";

const RESISTED_BY: Record<Stat, Stat> = { power: "technique", speed: "power", technique: "speed" };

export function describe(move: Move): string {
  switch (move.type) {
    case "heal":
      return `Heals, ${counted(move.uses, "use")} left`;
    case "raise":
      return `Raises your ${move.stat}`;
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
        return (
          <button
            key={move.name}
            type="button"
            class={`choice move ${move.type}`}
            disabled={!action}
            onClick={() => action && turn.act(action)}
          >
            <b>
              <Icon name={MOVE_ICONS[move.type]} /> {move.name}
            </b>
            <small>{describe(move)}</small>
          </button>
        );
      })}
    </div>
  );
}
