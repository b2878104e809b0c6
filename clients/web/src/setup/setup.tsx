/** Getting into a fight: a loadout, a name, and then bots, the queue or a private room. */

import { type Client, ServerError, type wire } from "@fracas/client";
import { useState } from "preact/hooks";
import { latestError, showError } from "../app/errors.ts";
import { guest } from "../app/guest.ts";
import { queue, room, signIn, ticket } from "../app/player.ts";
import { useQuery } from "../app/query.ts";
import { links } from "../app/route.ts";
import { modes } from "../app/viewer.ts";
import { Icon } from "../art/icon.tsx";
import type { Entry, Shapes } from "../modes/drawing.ts";
import { drawingFor } from "../modes/index.ts";
import { Failed, QueryResult } from "../widgets/states.tsx";
import { ClockPicker } from "./clock.tsx";
import { OptionsForm } from "./options.tsx";
import { InQueue, InRoom } from "./waiting.tsx";

/** Each mode's last entry, to play again with. */
const lastEntries = new Map<string, Entry<Shapes>>();

/** The room that the player sits in, unless the address is about another. */
function roomAt(mode: string, code?: string): wire.Room | undefined {
  const own = room.value;
  return (code ? own?.code === code : own?.mode === mode) ? own : undefined;
}

/** A code does not name its room's mode, so a wrong mode shows up as a refused loadout. */
function explainWrongMode(error: unknown): never {
  if (!(error instanceof ServerError && error.code === "bad_loadout")) throw error;
  throw new Error(`is this code for another mode? The room refused your loadout: ${error.message}`);
}

export function SetupScreen({ mode, code }: { mode: string; code?: string }) {
  const row = modes.value.find((one) => one.mode === mode);
  const query = useQuery((client) => client.request({ type: "catalog", mode }), [mode]);
  if (!row) return <Failed title="No such mode" error="this server does not run it" />;
  const { Poster } = drawingFor(mode);
  return (
    <div class="setup">
      <header class="panel intro">
        <div class="poster">
          <Poster />
        </div>
        <div>
          <h1>{row.title}</h1>
          <p>
            {code && !roomAt(mode, code)
              ? `You are invited to room ${code}. Choose what to bring, then join.`
              : row.summary}
          </p>
        </div>
      </header>
      <QueryResult query={query}>
        {({ catalog }) => <Choices row={row} catalog={catalog} code={code} />}
      </QueryResult>
    </div>
  );
}

function Choices({ row, catalog, code }: { row: wire.ModeRow; catalog: unknown; code?: string }) {
  const { mode } = row;
  const drawing = drawingFor(mode);
  const [entry, setEntry] = useState(() => lastEntries.get(mode) ?? drawing.firstEntry(catalog));
  const [name, setName] = useState(guest.value?.name ?? "");
  const [party, setParty] = useState<Party>({ party: "", party_size: row.team_size ?? 1 });
  const [options, setOptions] = useState({});
  const [clock, setClock] = useState<wire.Clock>();
  const queued = party.party.trim() ? { ...entry, ...party, party: party.party.trim() } : entry;
  const [busy, setBusy] = useState(false);
  const objection = drawing.objection?.(entry, catalog);
  const entering = (enter: (client: Client) => Promise<unknown>) => ({
    disabled: busy || objection !== undefined,
    async onClick() {
      lastEntries.set(mode, entry);
      latestError.value = undefined;
      setBusy(true);
      await signIn(name.trim() || undefined)
        .then(enter)
        .catch(showError);
      setBusy(false);
    },
  });
  const bots = entering((client) => queue(client, mode, queued, "bots"));
  const alone = entering((client) => queue(client, mode, entry, "bots"));
  const seat = roomAt(mode, code);
  if (seat) return <InRoom room={seat} teamSize={row.team_size ?? 1} />;
  if (ticket.value?.mode === mode && !code)
    return <InQueue sinceMs={ticket.value.sinceMs} onBots={alone.onClick} />;
  return (
    <>
      <label class="setting">
        <span>
          <b>Your name</b> <small>Others see it. No account is needed.</small>
        </span>
        <input
          type="text"
          maxLength={32}
          placeholder="Guest"
          autocomplete="nickname"
          value={name}
          onInput={({ currentTarget }) => setName(currentTarget.value)}
        />
      </label>
      <drawing.Picker catalog={catalog} entry={entry} onChange={setEntry} />
      {!code && <PartyForm teamSize={row.team_size ?? 1} value={party} onChange={setParty} />}
      {!code && row.options && (
        <OptionsForm schema={row.options} values={options} onChange={setOptions} />
      )}
      {!code && <ClockPicker value={clock} onChange={setClock} />}
      {!code && <JoinByCode mode={mode} />}
      <div class="launch">
        <p role="status">{objection}</p>
        {code ? (
          <button
            type="button"
            class="button primary"
            {...entering((client) => client.joinRoom(code, entry).catch(explainWrongMode))}
          >
            <Icon name="people" /> Join the room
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

interface Party {
  party: string;
  party_size: number;
}

function PartyForm(props: { teamSize: number; value: Party; onChange(party: Party): void }) {
  const { teamSize, value, onChange } = props;
  if (teamSize === 1) return null;
  return (
    <div class="setting">
      <label for="party">
        <b>Party word</b> <small>Friends who enter the same secret word land on one team.</small>
      </label>
      <span class="actions">
        <input
          id="party"
          type="text"
          maxLength={64}
          size={12}
          autocomplete="off"
          autocapitalize="none"
          value={value.party}
          onInput={({ currentTarget }) => onChange({ ...value, party: currentTarget.value })}
        />
        {teamSize > 2 && (
          <select
            aria-label="Party size"
            value={value.party_size}
            onChange={({ currentTarget }) =>
              onChange({ ...value, party_size: Number(currentTarget.value) })
            }
          >
            {Array.from({ length: teamSize - 1 }, (_, more) => (
              <option key={more} value={more + 2}>
                {more + 2} friends
              </option>
            ))}
          </select>
        )}
      </span>
    </div>
  );
}

function JoinByCode({ mode }: { mode: string }) {
  const [code, setCode] = useState("");
  return (
    <form
      class="setting"
      onSubmit={(event) => {
        event.preventDefault();
        location.hash = links.room(mode, code.trim().toUpperCase());
      }}
    >
      <label for="room-code">
        <b>Were you given a room's code?</b>
      </label>
      <span class="actions">
        <input
          id="room-code"
          type="text"
          required
          maxLength={16}
          size={8}
          autocomplete="off"
          autocapitalize="characters"
          value={code}
          onInput={({ currentTarget }) => setCode(currentTarget.value)}
        />
        <button type="submit" class="button">
          Go
        </button>
      </span>
    </form>
  );
}
