import { Icon } from "../../art/icon.tsx";
import { Meter } from "../../widgets/meter.tsx";
import { Name } from "../../widgets/name.tsx";
import { Impact, Popup } from "../../widgets/popup.tsx";
import { Versus } from "../../widgets/versus.tsx";
import { classes, figure, titled } from "../../widgets/words.ts";
import { cuesOf, lastCue, type StageProps } from "../drawing.ts";
import { type Duel, type Duelist, modified, quotient, STATS } from "./apply.ts";
import { Backdrop, DuelistFigure, MOVE_ICONS } from "./art.tsx";

export function Stage(props: StageProps<Duel>) {
  const { scene, mine } = props;
  const highest = Math.max(
    ...scene.state.fighters.flatMap((sheet) => STATS.map((stat) => modified(sheet, stat))),
  );
  return (
    <>
      <Backdrop />
      <Versus scene={scene} mine={mine}>
        Round {scene.state.round}
      </Versus>
      {scene.state.fighters.map((sheet) => (
        <div
          key={sheet.id}
          class={classes("duelist", `side-${sheet.side}`, sheet.life === 0 && "fallen")}
        >
          <Standing sheet={sheet} {...props} />
          <Plate sheet={sheet} highest={highest} />
        </div>
      ))}
    </>
  );
}

function Standing({ sheet, cues }: StageProps<Duel> & { sheet: Duelist }) {
  const blow = lastCue(cues, "attacked");
  const reveal = lastCue(cues, "revealed");
  return (
    <div class="standing">
      <div
        key={blow?.after.seq}
        class={classes("body", blow && (blow.event.fighter === sheet.id ? "lunging" : "reeling"))}
      >
        <DuelistFigure name={sheet.name} monster={sheet.kind === "monster"} />
      </div>
      {reveal && (
        <span key={reveal.after.seq} class="move-name">
          {reveal.event.moves[sheet.id]}
        </span>
      )}
      {cuesOf(cues, "attacked").map(
        ({ event, after }) =>
          event.target === sheet.id && (
            <div key={after.seq} class={`effects ${event.stat}`}>
              <Impact colour="var(--stat)" />
              <Popup kind="harm" note={titled(event.stat)}>
                {figure(event.damage)}
              </Popup>
            </div>
          ),
      )}
      {cuesOf(cues, "healed").map(
        ({ event, after }) =>
          event.fighter === sheet.id && (
            <div key={after.seq} class="effects aura">
              <Popup kind="boon">+{figure(event.heal)}</Popup>
            </div>
          ),
      )}
      {cuesOf(cues, "modified").map(
        ({ event, after }) =>
          event.target === sheet.id && (
            <div key={after.seq} class="effects aura">
              <Popup kind="spell">
                <Icon name={event.fighter === sheet.id ? "up" : "down"} /> {titled(event.stat)}
              </Popup>
            </div>
          ),
      )}
    </div>
  );
}

function Plate({ sheet, highest }: { sheet: Duelist; highest: number }) {
  return (
    <div class="plate">
      <div class="title">
        {sheet.life === 0 && <Icon name="skull" label="Defeated" />}
        <Name>{sheet.name}</Name> <small>Level {sheet.level}</small>
      </div>
      <Meter label="Life" value={sheet.life} max={sheet.vitality} />
      {STATS.map((stat) => {
        const modifier = quotient(sheet.modifiers[stat]);
        return (
          <div key={stat} class={`stat ${stat}`}>
            <Icon name={MOVE_ICONS[stat]} />
            <span>{titled(stat)}</span>
            <Meter
              label={titled(stat)}
              kind="tinted"
              value={modified(sheet, stat)}
              max={highest}
              bare
            />
            <b title={`${figure(sheet[stat])} × ${figure(modifier)}`}>
              {modifier !== 1 && (
                <Icon
                  name={modifier > 1 ? "up" : "down"}
                  label={modifier > 1 ? "Raised" : "Lowered"}
                />
              )}
              {figure(Math.floor(modified(sheet, stat)))}
            </b>
          </div>
        );
      })}
    </div>
  );
}
