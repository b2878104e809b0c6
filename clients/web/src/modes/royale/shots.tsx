/** Projectiles, flashes and popups over the board. */

import { Icon } from "../../art/icon.tsx";
import { fighterIn } from "../../fight/scene.ts";
import { Impact, Popup } from "../../widgets/popup.tsx";
import { classes, figure, signed, titled } from "../../widgets/words.ts";
import type { Cue } from "../drawing.ts";
import { itemIn, type Royale } from "./apply.ts";
import { across, down, on, tiles, viewBox } from "./projection.ts";
import { EFFECTS, signOf } from "./words.ts";

export function Shot({ cue: { event, after } }: { cue: Cue<Royale> }) {
  if (event.type !== "used") return null;
  const item = itemIn(after.state, event.item);
  const from = fighterIn(after.state, event.fighter).cell;
  const to = (item.area === "laser" && event.cells?.at(-1)) || event.at;
  const { icon, colour } = signOf(item);
  const flight = {
    "--spark": colour,
    "--from-x": `${50 * (across(from) - across(to))}%`,
    "--from-y": `${50 * (down(from) - down(to))}%`,
  };
  return (
    <>
      <svg
        class={classes("tracer flash", item.area)}
        style={{ "--spark": colour }}
        viewBox={viewBox(after.state.radius)}
        preserveAspectRatio="none"
        aria-hidden="true"
      >
        <path d={tiles(event.cells ?? [event.at])} />
        <line x1={across(from)} y1={down(from) - 0.6} x2={across(to)} y2={down(to) - 0.6} />
      </svg>
      <div class="spot missile flash" style={{ ...on(to), ...flight }}>
        <Icon name={icon} />
      </div>
    </>
  );
}

export function Mark({ cue }: { cue: Cue<Royale> }) {
  const { event, after } = cue;
  const popup = popupOf(cue);
  if (!(popup && "fighter" in event)) return null;
  return (
    <div class={`spot mark ${event.type}`} style={on(fighterIn(after.state, event.fighter).cell)}>
      {event.type === "hurt" && <Impact colour={EFFECTS[event.cause].colour} />}
      <div class="unzoomed">{popup}</div>
    </div>
  );
}

function popupOf({ event }: Cue<Royale>) {
  switch (event.type) {
    case "hurt": {
      const critical = event.factors?.critical !== undefined;
      const note = {
        damage: "",
        life_damage: "",
        poison: "Poison",
        nova: "Nova",
        damage_return: "Returned",
      }[event.cause];
      return (
        <Popup kind={critical ? "critical" : "harm"} note={note || (critical && "Critical!")}>
          {figure(event.amount)}
        </Popup>
      );
    }
    case "healed":
      return <Popup kind="boon">{signed(event.amount)}</Popup>;
    case "effect_gained":
      return (
        <Popup kind="spell">
          <Icon name={EFFECTS[event.effect.type].icon} /> {titled(String(event.effect.item))}
        </Popup>
      );
    case "power_gained":
      return (
        event.reason === "kill" && (
          <Popup kind="critical" note="Power">
            {signed(event.amount)}
          </Popup>
        )
      );
    default:
      return undefined;
  }
}
