import type { wire } from "@fracas/client";
import { showError } from "../app/errors.ts";
import { guest } from "../app/guest.ts";
import { lobby, player, stopWaiting, type Ticket } from "../app/player.ts";
import { absolute, links } from "../app/route.ts";
import { Icon } from "../art/icon.tsx";
import { drawingFor } from "../modes/index.ts";
import { useNow } from "../widgets/clock.ts";
import { Countdown } from "../widgets/lobby.tsx";
import { Name } from "../widgets/name.tsx";
import { Share } from "../widgets/share.tsx";
import { Table } from "../widgets/table.tsx";
import { counted, minutesAndSeconds } from "../widgets/words.ts";
import { clockInWords } from "./clock.tsx";

export function InQueue(props: { ticket: Ticket; catalog: unknown; onBots(): void }) {
  const { ticket, catalog, onBots } = props;
  const now = useNow();
  const together = lobby.value;
  const tier = together?.tier !== "open" && together?.tier;
  return (
    <section class="panel waiting">
      <span class="spinner" />
      <h2>
        {together ? `${counted(together.waiting, "player")} in the lobby` : "Looking for a rival"}
      </h2>
      <p class="big">
        {together ? <Countdown lobby={together} /> : minutesAndSeconds(now - ticket.sinceMs)}
      </p>
      {together && <Members players={together.players} />}
      <Table fields={{ ...(tier && { tier }), ...entered(ticket, catalog) }} />
      <div class="actions">
        <button type="button" class="button primary" onClick={onBots}>
          <Icon name="robot" /> Fight bots instead
        </button>
        <Leave />
      </div>
    </section>
  );
}

/** What a ticket will fight with, leaving out the parts that are too long for a line. */
function entered({ mode, entry }: Ticket, catalog: unknown): object {
  const { loadout = {}, level } = entry ?? {};
  const parts = Object.entries(typeof loadout === "object" ? { ...loadout } : { loadout });
  const short = parts.filter(([, part]) => [part].flat().every((one) => typeof one !== "object"));
  const fields: Record<string, unknown> = { ...(level && { level }), ...Object.fromEntries(short) };
  if ("level" in fields) fields.level = guest.value?.level ?? fields.level;
  return { ...fields, ...drawingFor(mode).whenRated?.(catalog) };
}

export function RoomTerms({ room: { level, clock, options } }: { room: wire.Room }) {
  const fields = {
    ...(level && { "host's level": level }),
    ...(clock && { clock: clockInWords(clock) }),
    ...options,
  };
  return <Table fields={fields} />;
}

export function InRoom({ room, teamSize }: { room: wire.Room; teamSize: number }) {
  const link = links.room(room.mode, room.code);
  const hosting = room.players[0]?.player === guest.value?.player;
  return (
    <section class="panel waiting">
      <h2>Private room</h2>
      <p class="big code">{room.code}</p>
      <div class="actions">
        <input
          type="text"
          readOnly
          aria-label="The room's link"
          value={absolute(link)}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
        <Share link={link} />
      </div>
      <RoomTerms room={room} />
      {teamSize > 1 && teamSize < room.seats ? (
        <Teams room={room} teamSize={teamSize} />
      ) : (
        <Members players={room.players} />
      )}
      <p role="status">
        {room.players.length} of {room.seats} seats are taken. The fight starts when all are, or
        when the host says.
      </p>
      <div class="actions">
        {hosting && (
          <button
            type="button"
            class="button primary"
            onClick={() => player.value?.startRoom().catch(showError)}
          >
            <Icon name="robot" /> Start now, with bots
          </button>
        )}
        <Leave />
      </div>
    </section>
  );
}

function Teams({ room, teamSize }: { room: wire.Room; teamSize: number }) {
  const teams = Array.from({ length: room.seats / teamSize }, (_, team) => team);
  return (
    <div class="teams">
      {teams.map((team) => {
        const members = room.players.filter((member) => member.team === team);
        const own = members.some((member) => member.player === guest.value?.player);
        return (
          <section key={team} aria-label={`Team ${team + 1}`}>
            <h3>Team {team + 1}</h3>
            <Members players={members} />
            {!own && members.length < teamSize && (
              <button
                type="button"
                class="button small"
                onClick={() => player.value?.chooseTeam(team).catch(showError)}
              >
                Join team {team + 1}
              </button>
            )}
          </section>
        );
      })}
    </div>
  );
}

function Members({ players }: { players: wire.Member[] }) {
  return (
    <ul class="chips" aria-label="Players">
      {players.map((member) => (
        <li key={member.player} class="chip">
          <Name>{member.name}</Name>{" "}
          {member.player === guest.value?.player && <span class="tag">You</span>}
        </li>
      ))}
    </ul>
  );
}

function Leave() {
  return (
    <button type="button" class="button" onClick={() => stopWaiting().catch(showError)}>
      Leave
    </button>
  );
}
