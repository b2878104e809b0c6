-- Since when a live fight has waited for its rules.
ALTER TABLE fights ADD COLUMN parked_ms BIGINT;

-- The cursors of the results up to this one were handed out as bare numbers.
INSERT INTO counters SELECT 'bare_cursors', value FROM counters WHERE name = 'finished';

-- The fight's clocks after this entry, as of some uptime of one server process.
ALTER TABLE entries ADD COLUMN clocks BYTEA;

-- For how long each server process had been able to take moves, when it last said so.
CREATE TABLE uptimes (
    process BIGINT PRIMARY KEY,
    uptime_ms BIGINT NOT NULL,
    at_ms BIGINT NOT NULL
);

-- What a rated fight did to each player, so that it can be taken back.
ALTER TABLE seats ADD COLUMN season INTEGER;
ALTER TABLE seats ADD COLUMN new_rating INTEGER;
ALTER TABLE seats ADD COLUMN mu_change DOUBLE PRECISION;
ALTER TABLE seats ADD COLUMN sigma_change DOUBLE PRECISION;

-- The fights that left a rating as it was, and so do not help it to settle.
ALTER TABLE ratings ADD COLUMN uncounted INTEGER NOT NULL DEFAULT 0;
CREATE INDEX ratings_established ON ratings (mode, rating, player) WHERE fights - uncounted >= 10;

-- Each season after a mode's first, and the idempotency key that began it.
CREATE TABLE seasons (
    mode TEXT NOT NULL,
    season INTEGER NOT NULL,
    season_key TEXT NOT NULL,
    PRIMARY KEY (mode, season)
);

-- The forfeits that have paid a winner in the last day.
CREATE TABLE paid_forfeits (
    winner TEXT NOT NULL,
    loser TEXT NOT NULL,
    fight TEXT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (winner, loser)
);
CREATE INDEX paid_forfeits_by_age ON paid_forfeits (at_ms);

-- How many players have each rating, from which ranks are summed. Triggers keep it, so it stays
-- right while nodes of the release before still write ratings.
CREATE TABLE rating_counts (
    mode TEXT NOT NULL,
    rating INTEGER NOT NULL,
    players INTEGER NOT NULL,
    established INTEGER NOT NULL,
    PRIMARY KEY (mode, rating)
) WITHOUT ROWID;
INSERT INTO rating_counts SELECT mode, rating, count(*), count(*) FILTER (WHERE fights >= 10)
FROM ratings GROUP BY mode, rating;
CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    INSERT INTO rating_counts VALUES (NEW.mode, NEW.rating, 1, NEW.fights - NEW.uncounted >= 10)
    ON CONFLICT (mode, rating)
    DO UPDATE SET players = players + 1, established = established + excluded.established;
END;
CREATE TRIGGER rating_changed AFTER UPDATE ON ratings BEGIN
    UPDATE rating_counts
    SET players = players - 1, established = established - (OLD.fights - OLD.uncounted >= 10)
    WHERE mode = OLD.mode AND rating = OLD.rating;
    INSERT INTO rating_counts VALUES (NEW.mode, NEW.rating, 1, NEW.fights - NEW.uncounted >= 10)
    ON CONFLICT (mode, rating)
    DO UPDATE SET players = players + 1, established = established + excluded.established;
END;
CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
    UPDATE rating_counts
    SET players = players - 1, established = established - (OLD.fights - OLD.uncounted >= 10)
    WHERE mode = OLD.mode AND rating = OLD.rating;
END;

-- Private rooms that have not started.
CREATE TABLE rooms (
    code TEXT PRIMARY KEY,
    body BYTEA NOT NULL
);

-- When an operator took the fight's result back.
ALTER TABLE fights ADD COLUMN voided_ms BIGINT;

-- `renamed` says that an operator chose the name. A ban for good lasts until the year 10000.
ALTER TABLE players ADD COLUMN renamed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE players ADD COLUMN banned_until_ms BIGINT;
ALTER TABLE players ADD COLUMN ban_reason TEXT;
CREATE INDEX players_banned ON players (banned_until_ms) WHERE banned_until_ms IS NOT NULL;

-- Fracas 0.1 showed a JWT's name even if it was an e-mail address.
UPDATE players SET name = 'Player' WHERE token_hash IS NULL AND name GLOB '*[^ ]@[^ @]*.[A-Za-z]*';

-- `plan` and `bracket` are the structs of those names. `state` is open, running or ended.
CREATE TABLE tournaments (
    id TEXT PRIMARY KEY,
    create_key TEXT NOT NULL UNIQUE,
    mode TEXT NOT NULL,
    plan BYTEA NOT NULL,
    starts_at_ms BIGINT NOT NULL,
    state TEXT NOT NULL,
    bracket BYTEA NOT NULL,
    ended_ms BIGINT
);
CREATE INDEX tournaments_listed ON tournaments (starts_at_ms, id);
CREATE INDEX tournaments_open ON tournaments (starts_at_ms) WHERE state = 'open';
CREATE INDEX tournaments_ended ON tournaments (ended_ms) WHERE ended_ms IS NOT NULL;

-- `player` is NULL once it has been erased.
CREATE TABLE entrants (
    tournament TEXT NOT NULL,
    player TEXT,
    seed INTEGER NOT NULL,
    loadout BYTEA NOT NULL,
    level BIGINT,
    withdrawn BOOLEAN NOT NULL,
    PRIMARY KEY (tournament, seed)
);
CREATE UNIQUE INDEX entrants_by_player ON entrants (player, tournament);

-- The fights whose results tournaments wait for, and when each is to be opened.
CREATE TABLE tournament_fights (
    fight TEXT PRIMARY KEY,
    tournament TEXT NOT NULL,
    due_ms BIGINT NOT NULL
);
CREATE INDEX tournament_fights_due ON tournament_fights (due_ms);
CREATE INDEX tournament_fights_by_tournament ON tournament_fights (tournament);

-- The webhooks that are still owed. A `subject` is a fight or a tournament.
CREATE TABLE webhooks (
    id TEXT PRIMARY KEY,
    type TEXT NOT NULL,
    subject TEXT NOT NULL,
    at_ms BIGINT NOT NULL,
    due_ms BIGINT NOT NULL,
    failures INTEGER NOT NULL,
    side INTEGER,
    prompt INTEGER,
    deadline_ms BIGINT
);
CREATE INDEX webhooks_due ON webhooks (due_ms, id);
CREATE INDEX webhooks_by_subject ON webhooks (subject);

-- The latest of the seat's prompts for which a webhook was added.
ALTER TABLE seats ADD COLUMN webhook_prompt INTEGER;

-- A run of a finished fight's entries, compressed. `head` and `number` are those of its last.
CREATE TABLE packs (
    fight TEXT NOT NULL,
    head INTEGER NOT NULL,
    number INTEGER NOT NULL,
    earliest_ms BIGINT NOT NULL,
    least_prompt INTEGER,
    most_prompt INTEGER,
    body BYTEA NOT NULL,
    PRIMARY KEY (fight, head, number)
);
-- Every fight up to this `finish_no` is packed.
INSERT INTO counters VALUES ('packed', 0);
