/** The player's own part in a tournament: entering, being there for its fights, and withdrawing. */

import type { Client, Entry, wire } from "@fracas/client";
import { showError } from "../app/errors.ts";
import { guest } from "../app/guest.ts";
import { player, signIn } from "../app/player.ts";
import { useQuery } from "../app/query.ts";
import { links } from "../app/route.ts";
import { modes } from "../app/viewer.ts";
import { Icon } from "../art/icon.tsx";
import { Choices } from "../setup/setup.tsx";
import { useNow } from "../widgets/clock.ts";
import { Name } from "../widgets/name.tsx";
import { QueryResult } from "../widgets/states.tsx";
import { duration, ordinal } from "../widgets/words.ts";

interface Props {
  tournament: wire.Tournament;
}

export function OwnPart({ tournament }: Props) {
  const { state, standings, tournament: id } = tournament;
  const own = standings.find((row) => row.player && row.player === guest.value?.player);
  const playing = own && !own.out && state !== "ended";
  const withdraw = async () => {
    if (state === "running" && !confirm("Withdraw for good?")) return;
    await (await signIn()).request({ type: "withdraw", tournament: id });
  };
  const room = own || tournament.players < tournament.max_players;
  return (
    <div class="notice own-part">
      <span>
        <Stage tournament={tournament} />{" "}
        {playing &&
          (player.value
            ? "You are in. Keep this page open, and it takes you to each fight."
            : "You are in, but not signed in here. A no-show loses.")}
        {own &&
          !playing &&
          (state === "ended" ? `You came ${ordinal(own.place)}.` : "You are out.")}
      </span>
      {playing && !player.value && (
        <button
          type="button"
          class="button small primary"
          onClick={() => signIn().catch(showError)}
        >
          Sign in
        </button>
      )}
      {state === "open" && room && (
        <a class={own ? "button small" : "button small primary"} href={links.entry(id)}>
          {own ? "Change loadout" : "Enter"}
        </a>
      )}
      {playing && (
        <button type="button" class="button small" onClick={() => withdraw().catch(showError)}>
          Withdraw
        </button>
      )}
    </div>
  );
}

function Stage({ tournament }: Props) {
  const { state, rounds, planned_rounds, standings, players, max_players } = tournament;
  const left = tournament.starts_at_ms - useNow();
  if (state === "running") return <b>{`Round ${rounds.length} of ${planned_rounds}.`}</b>;
  if (state === "open")
    return (
      <b>
        {left > 0 ? `Starts in ${duration(left)}.` : "About to start."}
        {players >= max_players && " It is full."}
      </b>
    );
  if (!(tournament.winner && standings[0])) return <b>It has ended with no winner.</b>;
  return (
    <b>
      <Icon name="crown" /> <Name>{standings[0].name}</Name> wins!
    </b>
  );
}

export function EntryForm({ tournament: { mode, tournament } }: Props) {
  const row = modes.value.find((one) => one.mode === mode);
  const query = useQuery((client) => client.request({ type: "catalog", mode }), [mode]);
  const enter = async (client: Client, entry: Entry) => {
    await client.request({ ...entry, type: "enter", tournament });
    location.hash = links.tournament(tournament);
  };
  const onlyWay = { label: "Enter the tournament", enter };
  return (
    <div class="setup">
      <QueryResult query={query}>
        {(content) => row && <Choices row={row} content={content} onlyWay={onlyWay} />}
      </QueryResult>
    </div>
  );
}
