/** One fight: watched, played or replayed. A live one becomes its own replay when it ends. */

import { useEffect } from "preact/hooks";
import { showError } from "../app/errors.ts";
import { guest } from "../app/guest.ts";
import { player, replaced, signIn } from "../app/player.ts";
import { links } from "../app/route.ts";
import { viewer } from "../app/viewer.ts";
import { Icon } from "../art/icon.tsx";
import { hasDrawing } from "../modes/index.ts";
import { BackToTournament } from "../tournament/screen.tsx";
import { Share } from "../widgets/share.tsx";
import { Failed, Loading } from "../widgets/states.tsx";
import { useDoubleTapGuard } from "../widgets/taps.ts";
import { Clocks } from "./clocks.tsx";
import { ControlPanel } from "./control-panel.tsx";
import { Facts, FightLayout } from "./layout.tsx";
import { type Playback, usePlayback } from "./playback.ts";
import { useScene } from "./snapshots.ts";
import { Emotes, Rematch } from "./social.tsx";
import { useTurns } from "./turn.ts";
import { RatingChange, Verdict } from "./verdict.tsx";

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
  // On a low screen, the headings make way for the first turn's controls.
  useEffect(() => {
    const bottomOf = (part: string) =>
      screen.current?.querySelector(part)?.getBoundingClientRect().bottom ?? 0;
    scrollBy(
      0,
      Math.max(0, Math.min(bottomOf(".heading"), bottomOf(".controls") - innerHeight + 8)),
    );
  }, [turn !== undefined]);
  const actions = (
    <>
      <BackToTournament fight={fight.id} />
      <Share link={links.fight(fight.id)} />
      {(over || mine === undefined || fight.out) && (
        <a class="button small primary" href={links.play(fight.mode)}>
          <Icon name="sword" /> {mine === undefined ? "Play" : "Play again"}
        </a>
      )}
    </>
  );
  return (
    <FightLayout root={screen} playhead={playhead} stage={stage} actions={actions}>
      {scene.result && (
        <Verdict sides={scene.sides} result={scene.result} mine={mine}>
          {mine !== undefined && scene.result.rated && (
            <RatingChange fight={fight.id} result={scene.result} side={mine} />
          )}
        </Verdict>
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
    </FightLayout>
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
