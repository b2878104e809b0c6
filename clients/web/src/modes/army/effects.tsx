/** Blows and spells as they land. */

import { Icon } from "../../art/icon.tsx";
import { Impact, Popup } from "../../widgets/popup.tsx";
import { figure, signed, titled } from "../../widgets/words.ts";
import { type Cue, cuesOf } from "../drawing.ts";
import { type Army, type Attacked, decimal, type SpellCast } from "./apply.ts";
import { SPELLS } from "./spells.ts";

const MOTES = [0, 1, 2, 3, 4, 5];

export function Effects({ id, cues }: { id: string; cues: Cue<Army>[] }) {
  return cues.map(({ event, after }) => {
    if (event.type !== "attacked" && event.type !== "spell_cast") return null;
    const look = event.type === "spell_cast" ? SPELLS[event.spell] : undefined;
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

function reached(event: Attacked | SpellCast): string[] {
  if (event.type === "attacked") return [event.hits[0].target];
  if (event.spell === "necromancy") return [event.fighter];
  return event.spell === "silence" && !event.silenced ? [] : event.targets;
}

function Outcome({ id, event }: { id: string; event: Attacked | SpellCast }) {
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
  if (event.spell === "heal") return <Popup kind="boon">{signed(event.restored)}</Popup>;
  if (event.spell === "necromancy")
    return (
      <Popup kind="boon" note="Raised">
        {figure(event.raised)}
      </Popup>
    );
  if (event.spell === "silence") return <Popup kind="spell">Silenced</Popup>;
  const sign = event.spell === "howl" || event.spell === "roots" ? -1 : 1;
  return <Popup kind="spell">{signed(sign * Math.round(decimal(event.percent)))}%</Popup>;
}

/** The name of the latest spell, over the field. */
export function SpellName({ cues }: { cues: Cue<Army>[] }) {
  const cast = cuesOf(cues, "spell_cast").findLast(({ event }) => reached(event).length > 0);
  if (!cast) return null;
  const { event, after } = cast;
  const { icon, colour } = SPELLS[event.spell];
  return (
    <p key={after.seq} class="spell-name" style={{ color: colour }} aria-hidden="true">
      <Icon name={icon} /> {titled(event.spell)}
    </p>
  );
}
