/** One fight: watched, played or replayed. A live one becomes its own replay when it ends. */

import { useEffect } from "preact/hooks";
import { showError } from "../app/errors.ts";
import { guest } from "../app/guest.ts";
import { player, replaced, signIn } from "../app/player.ts";
import { links } from "../app/route.ts";
import { titleOf, viewer } from "../app/viewer.ts";
import { Icon } from "../art/icon.tsx";
import { hasDrawing } from "../modes/index.ts";
import { BackToTournament } from "../tournament/screen.tsx";
import { Share } from "../widgets/share.tsx";
import { Failed, Loading } from "../widgets/states.tsx";
import { Table } from "../widgets/table.tsx";
import { Charts } from "./charts.tsx";
import { Clocks } from "./clocks.tsx";
import { ControlPanel } from "./control-panel.tsx";
import { Log } from "./log.tsx";
import { type Playback, usePlayback } from "./playback.ts";
import { ReplayControls } from "./replay-controls.tsx";
import { useScene } from "./snapshots.ts";
import { Emotes, Rematch } from "./social.tsx";
import { useDoubleTapGuard } from "./taps.ts";
import { useTurns } from "./turn.ts";
import { Verdict } from "./verdict.tsx";

const EMOTES_AFTER_END_MS = 5 * 60_000;

export function FightScreen({ id }: { id: string }) {
  const { data, error } = usePlayback(player.value ?? viewer.value, id);
  if (error) return <Failed title="This fight cannot be shown" error={error} />;
  return data ? <Fight playback={data} /> : <Loading>Fetching the fight</Loading>;
}

function Fight({ playback }: { playback: Playback }) {
  const { fight, catalog, playhead } = playback;
  const { drawing } = playhead.timeline;
  const scene = useScene(playback);
  const turns = useTurns(playback);
  const { prompt, turn } = turns;
  const screen = useDoubleTapGuard();
  const mine = scene.sides.find((side) => side.player && side.player === guest.value?.player)?.side;
  const over = playhead.replaying.value;
  const privateView = over ? undefined : playback.privateView.value;
  const cues = playhead.cues.value;
  const stage = { scene, cues, catalog, mine, privateView, turn: prompt && turn };
  const withPeople = scene.sides.some((side) => side.player && side.side !== mine);
  const lately = !over || Date.now() - (fight.moments.at(-1)?.atMs ?? 0) < EMOTES_AFTER_END_MS;
  const chatty = fight.side !== undefined && withPeople && lately;
  useEffect(() => {
    document.title = prompt ? "Your turn! Fracas" : "Fracas";
    return () => {
      document.title = "Fracas";
    };
  }, [prompt]);
  useEffect(() => {
    if (mine !== undefined)
      screen.current?.querySelector(".verdict")?.scrollIntoView({ block: "nearest" });
  }, [over]);
  return (
    <div ref={screen} class={`fight mode-${hasDrawing(fight.mode) ? fight.mode : "plain"}`}>
      <header class="heading">
        <h1>{titleOf(fight.mode)}</h1>
        {over ? <span class="tag">Replay</span> : <span class="tag live">Live</span>}
        <BackToTournament fight={fight.id} />
        <Share link={links.fight(fight.id)} />
        {(over || mine === undefined || fight.out) && (
          <a class="button small primary" href={links.play(fight.mode)}>
            <Icon name="sword" /> {mine === undefined ? "Play" : "Play again"}
          </a>
        )}
      </header>
      <div class="centre">
        <div class="stage">
          <drawing.Stage {...stage} />
        </div>
        {over && <ReplayControls playhead={playhead} />}
        {over &&
          (hasDrawing(fight.mode) ? (
            <Charts playhead={playhead} mine={mine} />
          ) : (
            <small>
              This mode has no drawing, so its sheets are shown only at the start and at the end.
            </small>
          ))}
      </div>
      <div class="sidebar">
        {scene.result && (
          <Verdict fight={fight.id} sides={scene.sides} result={scene.result} mine={mine} />
        )}
        {over && mine !== undefined && <Rematch key={fight.id} fight={fight} mine={mine} />}
        {!hasDrawing(fight.mode) && <Facts title="Only you see" fields={privateView} />}
        {!over &&
          mine !== undefined &&
          (fight.side === undefined ? (
            !replaced.value && <TakeControls />
          ) : fight.out && !fight.result ? (
            <Out />
          ) : (
            <ControlPanel fight={fight} drawing={drawing} stage={stage} {...turns} />
          ))}
        {!fight.result && <Clocks fight={fight} />}
        {chatty && <Emotes key={fight.id} fight={fight} />}
        {drawing.Aside && <drawing.Aside {...stage} />}
        <Facts title="Options" fields={fight.options} />
        <Log key={playhead.seeks.value} playhead={playhead} catalog={catalog} />
      </div>
    </div>
  );
}

function Facts({ title, fields }: { title: string; fields?: object }) {
  if (!fields) return null;
  return (
    <section class="panel" aria-label={title}>
      <h2>{title}</h2>
      <Table fields={fields} />
    </section>
  );
}

function TakeControls() {
  return (
    <p class="notice">
      <Icon name="sword" /> <span>This is your fight.</span>
      <button type="button" class="button small primary" onClick={() => signIn().catch(showError)}>
        Take the controls
      </button>
    </p>
  );
}

function Out() {
  return (
    <p class="notice" role="status">
      <Icon name="skull" /> <span>You are out. Stay to see who wins, or play again.</span>
    </p>
  );
}
