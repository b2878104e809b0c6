import { Icon } from "../../art/icon.tsx";
import { fighterIn } from "../../fight/scene.ts";
import { Name } from "../../widgets/name.tsx";
import type { StageProps } from "../drawing.ts";
import type { Army } from "./apply.ts";
import { UnitFigure } from "./art.tsx";
import { Spells } from "./legend.tsx";

/** The living platoons in the order that they act, each facing as it does on the field. */
export function Order({ scene: { state, sides }, catalog }: StageProps<Army>) {
  const platoons = state.order.map((id) => fighterIn(state, id)).filter(({ count }) => count > 0);
  return (
    <>
      <section class="panel marching" aria-labelledby="order-title">
        <h2 id="order-title">Order of battle</h2>
        <ol>
          {platoons.map(({ id, name, side, initiative }) => {
            const label = `${name} of ${sides[side]?.name}, initiative ${initiative}`;
            return (
              <li
                key={id}
                class={`side-${side}`}
                title={label}
                aria-label={label}
                aria-current={id === state.next}
              >
                <UnitFigure name={name} />
                {initiative}
              </li>
            );
          })}
        </ol>
        <p>
          {state.armies.map(({ name, magic_level }, side) => (
            <span key={side}>
              <Name tint={`side-${side}`}>{name ?? "Own army"}</Name>
              <span class="chip">
                <Icon name="spark" /> Magic {magic_level}
              </span>
            </span>
          ))}
        </p>
      </section>
      <Spells platoons={state.fighters} catalog={catalog} />
    </>
  );
}
