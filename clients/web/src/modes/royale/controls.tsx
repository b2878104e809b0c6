import { Icon } from "../../art/icon.tsx";
import { fighterIn } from "../../fight/scene.ts";
import { Name } from "../../widgets/name.tsx";
import { counted, figure, titled } from "../../widgets/words.ts";
import type { ControlsProps } from "../drawing.ts";
import { type Board, type Entity, itemIn, mpLeft, type Royale, tpLeft } from "./apply.ts";
import { distance } from "./field.ts";
import { SideBadge } from "./token.tsx";
import { itemInWords, nameOf, signOf } from "./words.ts";

const USES_A_TURN = 4;
const MAX_BULBS = 8;

export function Controls(props: ControlsProps<Royale>) {
  const { scene, turn } = props;
  const actor = fighterIn(scene.state, turn.fighter);
  return (
    <>
      <div class="points">
        <span class="chip" title="Turn points, which items cost">
          <Icon name="spark" /> <b>{tpLeft(actor)}</b> TP
        </span>
        <span class="chip" title="Movement points, one for each step">
          <Icon name="boot" /> <b>{mpLeft(actor)}</b> MP
        </span>
        <span class="chip">
          <Icon name="heart" label="Life" /> <b>{figure(actor.life)}</b>
        </span>
        <button type="button" class="button primary" onClick={() => turn.act({ type: "end_turn" })}>
          End turn
        </button>
      </div>
      <fieldset class="item-bar" aria-label="Items" tabIndex={-1}>
        {[...actor.weapons, ...actor.chips].map((name) => (
          <Slot key={name} name={name} actor={actor} {...props} />
        ))}
      </fieldset>
      {turn.held ? (
        <Targets name={turn.held} actor={actor} {...props} />
      ) : (
        <small>
          {mpLeft(actor) > 0
            ? "Pick an item, or a lit cell to move to. Arrow keys work too."
            : "Pick an item, or end the turn."}
        </small>
      )}
    </>
  );
}

type ItemProps = ControlsProps<Royale> & { name: string; actor: Entity };

/** What keeps an item from being used now, wherever it is aimed. */
function whyUnusable(board: Board, actor: Entity, name: string): string | undefined {
  const { cost, uses = USES_A_TURN, effects } = itemIn(board, name);
  const wait = (actor.ready[name] ?? 0) - board.round;
  if (wait > 0) return `Wait ${wait}`;
  if ((actor.uses[name] ?? 0) >= uses) return "Used up";
  if (cost > tpLeft(actor)) return `Needs ${cost} TP`;
  const bulbs = board.fighters.filter(({ owner, life }) => owner === actor.id && life > 0);
  return effects[0].bulb && bulbs.length >= MAX_BULBS ? "No room" : undefined;
}

function Slot({ scene, turn, name, actor }: ItemProps) {
  const item = itemIn(scene.state, name);
  const { icon, colour } = signOf(item);
  const unequipped = item.kind === "weapon" && name !== actor.weapon;
  const why = unequipped
    ? tpLeft(actor) > 0
      ? undefined
      : "Needs 1 TP"
    : whyUnusable(scene.state, actor, name);
  const held = turn.held === name;
  return (
    <button
      type="button"
      class="choice"
      style={{ "--stat": colour }}
      title={itemInWords(item)}
      disabled={why !== undefined}
      aria-pressed={unequipped ? undefined : held}
      onClick={() =>
        unequipped ? turn.act({ type: "equip", weapon: name }) : turn.hold(held ? null : name)
      }
    >
      <b>{titled(name)}</b>
      <small>
        <Icon name={unequipped ? "swap" : icon} />{" "}
        {why ?? (unequipped ? "Equip, 1 TP" : `${item.cost} TP`)}
      </small>
    </button>
  );
}

function Targets({ scene, turn, name, actor }: ItemProps) {
  const item = itemIn(scene.state, name);
  const aims = turn.legal.flatMap((action) =>
    action.type === "use" && action.item === name && action.target
      ? [{ action, target: fighterIn(scene.state, action.target) }]
      : [],
  );
  const advice =
    item.area || item.effects[0].bulb
      ? "Aim at a lit cell."
      : aims.length === 0 && "Nobody is in range and in sight.";
  return (
    <fieldset class="choices">
      <legend>
        <small>
          {itemInWords(item)} <em>{advice}</em>
        </small>
      </legend>
      {aims.map(({ action, target }) => (
        <button key={target.id} type="button" class="choice" onClick={() => turn.act(action)}>
          <b>
            <SideBadge side={target.side} />{" "}
            <Name>{target === actor ? "Yourself" : nameOf(scene, target.id)}</Name>
          </b>
          <small>
            {figure(target.life)} life
            {target !== actor && `, ${counted(distance(actor.cell, target.cell), "cell")} off`}
          </small>
        </button>
      ))}
    </fieldset>
  );
}
