/** The fight in words, newest first. Only a window of it is ever drawn. */

import { useMemo, useRef, useState } from "preact/hooks";
import { Icon } from "../art/icon.tsx";
import type { Line } from "../modes/drawing.ts";
import { Name, SideName, tintOf } from "../widgets/name.tsx";
import { classes } from "../widgets/words.ts";
import type { Playhead } from "./playhead.ts";
import type { Moment, Timeline } from "./timeline.ts";
import { Outcome } from "./verdict.tsx";

const WINDOW_EVENTS = 80;

export function Log({ playhead, catalog }: { playhead: Playhead; catalog: unknown }) {
  const { timeline } = playhead;
  const now = playhead.scene.value.seq;
  const list = useRef<HTMLOListElement>(null);
  // The window stands still from when the reader opens an entry or pages back, and then only grows.
  const [pinned, pin] = useState<{ first: number; last: number }>();
  const { first, last } = pinned ?? { first: Math.max(1, now - WINDOW_EVENTS), last: now };
  const lines = useMemo(
    () =>
      [...timeline.moments(timeline.sceneAt(first), last)].reverse().flatMap((moment) => {
        const line = lineOf(moment, timeline, catalog);
        return line ? [{ line, seq: moment.after.seq, type: moment.event.type }] : [];
      }),
    [timeline, first, last],
  );
  const showLatest = () => {
    pin(undefined);
    list.current?.scrollTo(0, 0);
  };
  const onToggle = (open: boolean) => {
    const reading = list.current?.querySelector("[open]") || last - first > WINDOW_EVENTS;
    if (open) pin({ first, last });
    else if (last === now && !reading) pin(undefined);
  };
  return (
    <section class="panel log" aria-labelledby="log-title">
      <header>
        <h2 id="log-title">Log</h2>
        {last < now ? (
          <button type="button" class="button small" onClick={showLatest}>
            <Icon name="up" /> Latest
          </button>
        ) : (
          lines.some(({ line }) => line.factors) && <small>Open a blow to see its factors</small>
        )}
      </header>
      <ol ref={list} tabIndex={0} aria-labelledby="log-title">
        {lines.map(({ line, seq, type }) => (
          <Entry key={seq} line={line} type={type} onToggle={onToggle} />
        ))}
        {first > 1 ? (
          <li>
            <button
              type="button"
              class="button small"
              onClick={() => pin({ first: Math.max(1, first - WINDOW_EVENTS), last })}
            >
              <Icon name="down" /> Earlier
            </button>
          </li>
        ) : (
          <Entry line={{ icon: "flag", words: "The fight begins." }} type="fight_started" />
        )}
      </ol>
    </section>
  );
}

function Entry({
  line,
  type,
  onToggle,
}: {
  line: Line;
  type: string;
  onToggle?(open: boolean): void;
}) {
  const sentence = (
    <>
      {line.icon && <Icon name={line.icon} />}
      <span>{line.words}</span>
    </>
  );
  if (!line.factors)
    return (
      <li class={classes("line", type === "round_ended" && "rule", type === "defeated" && "grave")}>
        {sentence}
      </li>
    );
  return (
    <li>
      <details onToggle={({ currentTarget }) => onToggle?.(currentTarget.open)}>
        <summary class="line">
          {sentence}
          <Icon name="down" />
        </summary>
        <dl class="factors">
          {line.factors.map(([label, value], index) => (
            <div key={index}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </details>
    </li>
  );
}

function lineOf(moment: Moment, timeline: Timeline, catalog: unknown): Line | undefined {
  const { drawing } = timeline;
  const { event, after } = moment;
  const named = (id: string) => {
    const side = after.state.fighters.find((sheet) => sheet.id === id)?.side ?? null;
    return <Name tint={tintOf(after, side)}>{drawing.nameOf(after, id)}</Name>;
  };
  switch (event.type) {
    case "defeated": {
      const killer = event.by && event.by !== event.fighter ? event.by : undefined;
      return {
        icon: "skull",
        words: (
          <>
            {named(event.fighter)} is defeated{killer && <> by {named(killer)}</>}.
          </>
        ),
      };
    }
    case "round_ended":
      return { words: `End of round ${event.round}` };
    case "timed_out":
      return {
        icon: "clock",
        words: (
          <>
            <SideName scene={after} side={event.side} /> <em>runs out of time</em>, so the autopilot
            plays {event.away ? "until they are back" : "this turn"}.
          </>
        ),
      };
    case "autopilot": {
      const cause = timeline.event(after.seq - 1);
      if (cause.type === "timed_out" && cause.away) return undefined;
      return {
        icon: "robot",
        words: (
          <>
            <SideName scene={after} side={event.side} />{" "}
            {event.on ? "hands over to the autopilot" : "takes the controls back"}.
          </>
        ),
      };
    }
    case "forfeited":
      return {
        icon: "flag",
        words: (
          <>
            <SideName scene={after} side={event.side} /> forfeits.
          </>
        ),
      };
    case "fight_ended":
      return { icon: "crown", words: <Outcome sides={after.sides} result={event} /> };
    default:
      return drawing.tell(moment, catalog);
  }
}
