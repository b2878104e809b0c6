-- Blobs are MessagePack, and times are Unix milliseconds.

-- `seen_ms` is a guest's latest sign-in, to within a day. It is NULL for players who never expire.
CREATE TABLE players (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    token_hash BYTEA UNIQUE,
    seen_ms BIGINT
);
CREATE INDEX players_by_absence ON players (seen_ms) WHERE seen_ms IS NOT NULL;

-- Each version of a mode's content that a fight has begun with.
CREATE TABLE contents (
    digest TEXT PRIMARY KEY,
    body BYTEA NOT NULL
);

-- `finish_no` counts finished fights in commit order, and is NULL while the fight is live.
CREATE TABLE fights (
    id TEXT PRIMARY KEY,
    mode TEXT NOT NULL,
    setup BYTEA NOT NULL,
    content TEXT NOT NULL,
    private BOOLEAN NOT NULL,
    started_ms BIGINT NOT NULL,
    ended_ms BIGINT,
    finish_no BIGINT,
    result BYTEA
);
CREATE INDEX fights_live ON fights (started_ms, id) WHERE finish_no IS NULL;
CREATE UNIQUE INDEX fights_finished ON fights (finish_no) WHERE finish_no IS NOT NULL;
CREATE INDEX fights_listed ON fights (mode, finish_no) WHERE finish_no IS NOT NULL AND NOT private;

-- A fight's command `number` made `size` events, the last of which is number `head`.
CREATE TABLE entries (
    fight TEXT NOT NULL,
    head INTEGER NOT NULL,
    number INTEGER NOT NULL,
    size INTEGER NOT NULL,
    at_ms BIGINT NOT NULL,
    prompt INTEGER,
    side INTEGER,
    final BOOLEAN NOT NULL,
    command BYTEA NOT NULL,
    events BYTEA NOT NULL,
    PRIMARY KEY (fight, head, number)
);

-- The seats that players hold. `playing` ends with the fight, or sooner with defeat.
CREATE TABLE seats (
    fight TEXT NOT NULL,
    side INTEGER NOT NULL,
    player TEXT NOT NULL,
    queue_key TEXT,
    playing BOOLEAN NOT NULL,
    finish_no BIGINT,
    rating_change INTEGER,
    PRIMARY KEY (fight, side)
) WITHOUT ROWID;
CREATE INDEX seats_by_player ON seats (player, finish_no);
CREATE UNIQUE INDEX seats_by_key ON seats (player, queue_key) WHERE queue_key IS NOT NULL;

CREATE TABLE ratings (
    player TEXT NOT NULL,
    mode TEXT NOT NULL,
    mu DOUBLE PRECISION NOT NULL,
    sigma DOUBLE PRECISION NOT NULL,
    rating INTEGER NOT NULL,
    fights INTEGER NOT NULL,
    PRIMARY KEY (player, mode)
) WITHOUT ROWID;
CREATE INDEX ratings_ranked ON ratings (mode, rating, player);

-- Which fight each of the backend's `start_fight` keys stands for.
CREATE TABLE start_keys (
    start_key TEXT PRIMARY KEY,
    fight TEXT NOT NULL UNIQUE
);

-- `finished` is a row and not a sequence, because the row's lock makes `finish_no` follow commit
-- order. A cursor over the results therefore misses none.
CREATE TABLE counters (
    name TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO counters VALUES ('finished', 0);
