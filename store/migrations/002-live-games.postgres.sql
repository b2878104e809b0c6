ALTER TABLE fights ADD COLUMN parked_ms BIGINT;
-- The nodes that have parked the fight, and so need not try it again.
ALTER TABLE leases ADD COLUMN parked_by TEXT ARRAY COLLATE "C" NOT NULL DEFAULT '{}';

-- The cursors of the results up to this one were handed out as bare numbers.
INSERT INTO counters SELECT 'bare_cursors', value FROM counters WHERE name = 'finished';

-- The nodes that did not answer this node's latest probe, in order.
ALTER TABLE nodes ADD silent TEXT ARRAY COLLATE "C" NOT NULL DEFAULT '{}';

-- Players whose node was expelled, until they sign in again or their time for that is up.
CREATE TABLE stranded (
    player TEXT COLLATE "C" PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    since TIMESTAMPTZ NOT NULL
);

-- The fight's clocks after this entry, as of some uptime of one server process.
ALTER TABLE entries ADD COLUMN clocks BYTEA;

-- For how long each server process had been able to take moves, when it last said so.
CREATE TABLE uptimes (
    process BIGINT PRIMARY KEY,
    uptime_ms BIGINT NOT NULL,
    at_ms BIGINT NOT NULL
);

ALTER TABLE seats ADD COLUMN season INTEGER;
ALTER TABLE seats ADD COLUMN new_rating INTEGER;
ALTER TABLE seats ADD COLUMN mu_change DOUBLE PRECISION;
ALTER TABLE seats ADD COLUMN sigma_change DOUBLE PRECISION;

ALTER TABLE ratings ADD COLUMN uncounted INTEGER NOT NULL DEFAULT 0;
CREATE INDEX ratings_established ON ratings (mode, rating, player) WHERE fights - uncounted >= 10;

CREATE TABLE seasons (
    mode TEXT COLLATE "C" NOT NULL,
    season INTEGER NOT NULL,
    season_key TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (mode, season)
);

CREATE TABLE paid_forfeits (
    winner TEXT COLLATE "C" NOT NULL,
    loser TEXT COLLATE "C" NOT NULL,
    fight TEXT COLLATE "C" NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (winner, loser)
);
CREATE INDEX paid_forfeits_by_age ON paid_forfeits (at_ms);

CREATE TABLE rating_counts (
    mode TEXT COLLATE "C" NOT NULL,
    rating INTEGER NOT NULL,
    players INTEGER NOT NULL,
    established INTEGER NOT NULL,
    PRIMARY KEY (mode, rating)
);
INSERT INTO rating_counts SELECT mode, rating, count(*), count(*) FILTER (WHERE fights >= 10)
FROM ratings GROUP BY mode, rating;
CREATE FUNCTION count_ratings() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    step INTEGER := TG_ARGV[0];
BEGIN
    INSERT INTO rating_counts AS counts
    SELECT mode, rating, step * count(*), step * count(*) FILTER (WHERE fights - uncounted >= 10)
    FROM changed GROUP BY mode, rating
    ON CONFLICT (mode, rating) DO UPDATE SET players = counts.players + excluded.players,
        established = counts.established + excluded.established;
    RETURN NULL;
END $$;
CREATE TRIGGER rating_added AFTER INSERT ON ratings REFERENCING NEW TABLE AS changed
EXECUTE FUNCTION count_ratings('1');
CREATE TRIGGER rating_changed_from AFTER UPDATE ON ratings REFERENCING OLD TABLE AS changed
EXECUTE FUNCTION count_ratings('-1');
CREATE TRIGGER rating_changed_to AFTER UPDATE ON ratings REFERENCING NEW TABLE AS changed
EXECUTE FUNCTION count_ratings('1');
CREATE TRIGGER rating_removed AFTER DELETE ON ratings REFERENCING OLD TABLE AS changed
EXECUTE FUNCTION count_ratings('-1');

-- How many reloads of the content have been asked for, and the latest that each node has answered.
ALTER TABLE cluster ADD COLUMN reloads BIGINT NOT NULL DEFAULT 0;
ALTER TABLE nodes ADD COLUMN reloaded BIGINT NOT NULL DEFAULT 0;
ALTER TABLE nodes ADD COLUMN reload_refusal TEXT COLLATE "C";

CREATE TABLE rooms (
    code TEXT COLLATE "C" PRIMARY KEY,
    body BYTEA NOT NULL
);

-- When an operator took the fight's result back.
ALTER TABLE fights ADD COLUMN voided_ms BIGINT;

-- `renamed` says that an operator chose the name. A ban for good lasts until the year 10000.
ALTER TABLE players ADD COLUMN renamed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE players ADD COLUMN banned_until_ms BIGINT;
ALTER TABLE players ADD COLUMN ban_reason TEXT COLLATE "C";
CREATE INDEX players_banned ON players (banned_until_ms) WHERE banned_until_ms IS NOT NULL;

-- Fracas 0.1 showed a JWT's name even if it was an e-mail address.
UPDATE players SET name = 'Player' WHERE token_hash IS NULL AND name ~ '\S@[^\s@]+\.\w';

-- The nodes that were told to drain. A row outlives its node's lease, so a repeat is recognised.
CREATE TABLE drains (node TEXT COLLATE "C" PRIMARY KEY);

CREATE TABLE tournaments (
    id TEXT COLLATE "C" PRIMARY KEY,
    create_key TEXT COLLATE "C" NOT NULL UNIQUE,
    mode TEXT COLLATE "C" NOT NULL,
    plan BYTEA NOT NULL,
    starts_at_ms BIGINT NOT NULL,
    state TEXT COLLATE "C" NOT NULL,
    bracket BYTEA NOT NULL,
    ended_ms BIGINT
);
CREATE INDEX tournaments_listed ON tournaments (starts_at_ms, id);
CREATE INDEX tournaments_open ON tournaments (starts_at_ms) WHERE state = 'open';
CREATE INDEX tournaments_ended ON tournaments (ended_ms) WHERE ended_ms IS NOT NULL;

CREATE TABLE entrants (
    tournament TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C",
    seed INTEGER NOT NULL,
    loadout BYTEA NOT NULL,
    level BIGINT,
    withdrawn BOOLEAN NOT NULL,
    PRIMARY KEY (tournament, seed)
);
CREATE UNIQUE INDEX entrants_by_player ON entrants (player, tournament);

CREATE TABLE tournament_fights (
    fight TEXT COLLATE "C" PRIMARY KEY,
    tournament TEXT COLLATE "C" NOT NULL,
    due_ms BIGINT NOT NULL
);
CREATE INDEX tournament_fights_due ON tournament_fights (due_ms);
CREATE INDEX tournament_fights_by_tournament ON tournament_fights (tournament);

-- The webhooks that are still owed. A `subject` is a fight or a tournament.
CREATE TABLE webhooks (
    id TEXT COLLATE "C" PRIMARY KEY,
    type TEXT COLLATE "C" NOT NULL,
    subject TEXT COLLATE "C" NOT NULL,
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

CREATE TABLE packs (
    fight TEXT COLLATE "C" NOT NULL,
    head INTEGER NOT NULL,
    number INTEGER NOT NULL,
    earliest_ms BIGINT NOT NULL,
    least_prompt INTEGER,
    most_prompt INTEGER,
    body BYTEA NOT NULL,
    PRIMARY KEY (fight, head, number)
);
INSERT INTO counters VALUES ('packed', 0);
-- False for a node of the release before.
ALTER TABLE nodes ADD COLUMN reads_packs BOOLEAN NOT NULL DEFAULT FALSE;
