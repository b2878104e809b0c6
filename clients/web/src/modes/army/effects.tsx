/** Blows and spells as they land. */

import { Icon } from "../../art/icon.tsx";
import { Impact, Popup } from "../../widgets/popup.tsx";
import { figure, signed, titled } from "../../widgets/words.ts";
import { type Cue, cuesOf } from "../drawing.ts";
import { type Army, type Attacked, decimal } from "./apply.ts";
import { type Cast, type Catalog, lookOf, withRule } from "./spells.ts";

interface Props {
  cues: Cue<Army>[];
  catalog: Catalog;
}

const MOTES = [0, 1, 2, 3, 4, 5];

export function Effects({ id, cues, catalog }: Props & { id: string }) {
  return cues.map(({ event: told, after }) => {
    if (told.type !== "attacked" && told.type !== "spell_cast") return null;
    const event = told.type === "attacked" ? told : withRule(catalog, told);
    const look = event.type === "spell_cast" ? lookOf(event.spell) : undefined;
    return (
      reached(event).includes(id) && (
        <div key={after.seq} class="effects" style={{ "--spark": look?.colour }}>
          {"hits" in event && <Impact colour={look?.colour} />}
          {look &&
            MOTES.map((mote) => (
              <span key={mote} class={`mote flash ${look.motion}`} style={{ "--mote": mote }}>
                <Icon name={look.icon} />
              </span>
            ))}
          <Outcome id={id} event={event} />
        </div>
      )
    );
  });
}

function reached(event: Attacked | Cast): string[] {
  if (event.type === "attacked") return [event.hits[0].target];
  if (event.kind === "necromancy") return [event.fighter];
  return event.kind === "silence" && !event.silenced ? [] : event.targets;
}

function Outcome({ id, event }: { id: string; event: Attacked | Cast }) {
  if ("hits" in event) {
    const { damage = 0, killed = 0 } = event.hits.find(({ target }) => target === id) ?? {};
    return (
      <Popup
        kind={decimal(event.carnage ?? "1") > 1 ? "critical" : "harm"}
        note={killed > 0 && `${figure(killed)} slain`}
      >
        {figure(damage)}
      </Popup>
    );
  }
  if (event.kind === "heal") return <Popup kind="boon">{signed(event.restored)}</Popup>;
  if (event.kind === "necromancy")
    return (
      <Popup kind="boon" note="Raised">
        {figure(event.raised)}
      </Popup>
    );
  if (event.kind === "silence") return <Popup kind="spell">Silenced</Popup>;
  const sign = event.kind === "howl" || event.kind === "roots" ? -1 : 1;
  return <Popup kind="spell">{signed(sign * Math.round(decimal(event.percent)))}%</Popup>;
}

/** The name of the latest spell, over the field. */
export function SpellName({ cues, catalog }: Props) {
  const cast = cuesOf(cues, "spell_cast").findLast(
    ({ event }) => reached(withRule(catalog, event)).length > 0,
  );
  if (!cast) return null;
  const { event, after } = cast;
  const { icon, colour } = lookOf(event.spell);
  return (
    <p key={after.seq} class="spell-name" style={{ color: colour }} aria-hidden="true">
      <Icon name={icon} /> {titled(event.spell)}
    </p>
  );
}
