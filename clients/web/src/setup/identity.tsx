/** Who is about to play: a guest with a name of its choice, or the holder of a studio's token. */

import { useState } from "preact/hooks";
import { latestError, showError } from "../app/errors.ts";
import { guest } from "../app/guest.ts";
import { needsToken, signInWith, signOut } from "../app/player.ts";
import { Name } from "../widgets/name.tsx";

export function Identity({ name, onName }: { name: string; onName(name: string): void }) {
  const who = guest.value;
  if (who?.account) {
    return (
      <div class="setting">
        <span>
          <b>
            Signed in as <Name>{who.name}</Name>
          </b>
          {who.level !== undefined && <small>Your account sets your level: {who.level}.</small>}
        </span>
        <button type="button" class="button small" onClick={signOut}>
          Sign out
        </button>
      </div>
    );
  }
  if (needsToken.value) return <TokenForm />;
  return (
    <label class="setting">
      <span>
        <b>Your name</b> <small>Others see it. No account is needed.</small>
      </span>
      <input
        type="text"
        placeholder="Guest"
        autocomplete="nickname"
        value={name}
        onInput={({ currentTarget }) => onName(currentTarget.value)}
      />
    </label>
  );
}

function TokenForm() {
  const [token, setToken] = useState("");
  return (
    <form
      class="setting"
      onSubmit={(event) => {
        event.preventDefault();
        latestError.value = undefined;
        signInWith(token.trim()).catch(showError);
      }}
    >
      <label for="token">
        <b>Sign-in token</b> <small>Open this page from your game, or paste its token.</small>
      </label>
      <span class="actions">
        <input
          id="token"
          type="password"
          required
          size={8}
          autocomplete="off"
          value={token}
          onInput={({ currentTarget }) => setToken(currentTarget.value)}
        />
        <button type="submit" class="button">
          Sign in
        </button>
      </span>
    </form>
  );
}
