/** Getting into a fight: a loadout, a name, and then bots, the queue or a private room. */

import type { Client, wire } from "@fracas/client";
import { useState } from "preact/hooks";
import { latestError, showError } from "../app/errors.ts";
import { guest } from "../app/guest.ts";
import { useRemembered } from "../app/memory.ts";
import { needsToken, queue, room, signIn, ticket } from "../app/player.ts";
import { useQuery } from "../app/query.ts";
import { modes } from "../app/viewer.ts";
import { Icon } from "../art/icon.tsx";
import type { Entry, Shapes } from "../modes/drawing.ts";
import { drawingFor } from "../modes/index.ts";
import { Failed, QueryResult } from "../widgets/states.tsx";
import { useDoubleTapGuard } from "../widgets/taps.ts";
import { ClockPicker } from "./clock.tsx";
import { JoinByCode, type Party, PartyForm } from "./friends.tsx";
import { Identity } from "./identity.tsx";
import { Invitation } from "./invitation.tsx";
import { OptionsForm } from "./options.tsx";
import { InQueue, InRoom } from "./waiting.tsx";

interface Picks {
  entry: Entry<Shapes>;
  party: Party;
  options: Record<string, unknown>;
  clock?: wire.Clock;
}

/** Picks are remembered under this, since those made from other content may no longer exist. */
const digestOf = (content: unknown) =>
  [...JSON.stringify(content)].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0, 0);

export function SetupScreen({ mode, code }: { mode: string; code?: string }) {
  const row = modes.value.find((one) => one.mode === mode);
  if (!row) return <Failed title="No such mode" error="this server does not run it" />;
  return <Setup row={row} code={code} />;
}

function Setup({ row, code }: { row: wire.ModeRow; code?: string }) {
  const { mode } = row;
  const query = useQuery((client) => client.request({ type: "catalog", mode }), [mode]);
  const screen = useDoubleTapGuard(Boolean(room.value ?? ticket.value));
  const { Poster } = drawingFor(mode);
  const seat = room.value;
  const choices = (
    <QueryResult query={query}>
      {(content) => (
        <Choices row={row} content={content} onlyWay={code ? joining(code) : undefined} />
      )}
    </QueryResult>
  );
  return (
    <div ref={screen} class="setup">
      <header class="panel intro">
        <div class="poster">
          <Poster />
        </div>
        <div>
          <h1>{row.title}</h1>
          <p>{row.summary}</p>
        </div>
      </header>
      {seat?.mode === mode && seat.code === (code ?? seat.code) ? (
        <InRoom room={seat} teamSize={row.team_size ?? 1} />
      ) : code ? (
        <Invitation mode={mode} code={code}>
          {choices}
        </Invitation>
      ) : (
        choices
      )}
    </div>
  );
}

/** The one way in, when the player has come by an invitation or for a tournament. */
interface Way {
  label: string;
  enter(client: Client, entry: Entry<Shapes>): Promise<unknown>;
}

const joining = (code: string): Way => ({
  label: "Join the room",
  enter: (client, entry) => client.joinRoom(code, entry),
});

export function Choices(props: { row: wire.ModeRow; content: wire.Catalog; onlyWay?: Way }) {
  const { row, content, onlyWay } = props;
  const { mode } = row;
  const { catalog } = content;
  const drawing = drawingFor(mode);
  const [key] = useState(() => `picks ${mode} ${digestOf([catalog, row])}`);
  const [picks, setPicks] = useRemembered<Picks>(key, {
    entry: drawing.firstEntry(catalog),
    party: { party: "", party_size: row.team_size ?? 1 },
    options: {},
  });
  const { entry, party, options, clock } = picks;
  const pick =
    <Name extends keyof Picks>(name: Name) =>
    (value: Picks[Name]) =>
      setPicks({ ...picks, [name]: value });
  const [typedName, setTypedName] = useRemembered<string | undefined>("name", undefined);
  const name = typedName ?? guest.value?.name ?? "";
  const queued = party.party.trim() ? { ...entry, ...party, party: party.party.trim() } : entry;
  const [busy, setBusy] = useState(false);
  const objection = drawing.objection?.(entry, catalog);

  async function signInAsNamed(): Promise<Client> {
    const wanted = guest.value?.account ? "" : name.trim().normalize();
    const client = await signIn(wanted || undefined);
    setTypedName(undefined);
    if (!wanted || wanted === client.welcome.name) return client;
    throw new Error(`your name here is ${client.welcome.name}, and you cannot change it`);
  }

  const entering = (enter: (client: Client) => Promise<unknown>) => ({
    disabled: busy || objection !== undefined,
    async onClick() {
      const unreadable = document.querySelector<HTMLElement>('.setup [aria-invalid="true"]');
      if (unreadable) return unreadable.focus();
      latestError.value = undefined;
      setBusy(true);
      await signInAsNamed().then(enter).catch(showError);
      setBusy(false);
      if (needsToken.value) scrollTo(0, 0);
    },
  });
  const bots = entering((client) => queue(client, mode, queued, "bots"));
  const alone = entering((client) => queue(client, mode, entry, "bots"));
  if (ticket.value?.mode === mode && !onlyWay)
    return <InQueue ticket={ticket.value} catalog={catalog} onBots={alone.onClick} />;
  return (
    <>
      <Identity name={name} onName={setTypedName} />
      <drawing.Picker
        catalog={catalog}
        defaultLoadout={content.loadout}
        entry={entry}
        onChange={pick("entry")}
      />
      {!onlyWay && (
        <>
          <PartyForm teamSize={row.team_size ?? 1} value={party} onChange={pick("party")} />
          {row.options && (
            <OptionsForm schema={row.options} values={options} onChange={pick("options")} />
          )}
          <ClockPicker value={clock} onChange={pick("clock")} />
          <JoinByCode mode={mode} />
        </>
      )}
      <div class="launch">
        <p role="status">{objection}</p>
        {onlyWay ? (
          <button
            type="button"
            class="button primary"
            {...entering((client) => onlyWay.enter(client, entry))}
          >
            <Icon name="people" /> {onlyWay.label}
          </button>
        ) : (
          <>
            <button type="button" class="button primary" {...bots}>
              <Icon name="robot" /> Fight bots
            </button>
            <button
              type="button"
              class="button"
              {...entering((client) => queue(client, mode, queued))}
            >
              <Icon name="sword" /> Find {row.max_players > 2 ? "players" : "a rival"}
            </button>
            <button
              type="button"
              class="button"
              {...entering((client) => client.createRoom(mode, { ...entry, options, clock }))}
            >
              <Icon name="link" /> Private room
            </button>
          </>
        )}
      </div>
    </>
  );
}
