/** Meeting friends: a party's word, and a room's code. */

import { useState } from "preact/hooks";
import { links } from "../app/route.ts";

export interface Party {
  party: string;
  party_size: number;
}

export function PartyForm(props: { teamSize: number; value: Party; onChange(party: Party): void }) {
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

export function JoinByCode({ mode }: { mode: string }) {
  const [code, setCode] = useState("");
  return (
    <form
      class="setting"
      onSubmit={(event) => {
        event.preventDefault();
        // A whole link may be pasted here.
        location.hash = links.room(mode, code.split("/").at(-1)?.trim().toUpperCase() ?? "");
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
