-- One text for SQLite and PostgreSQL. Blobs are MessagePack; times are Unix milliseconds.

-- `seen_ms` is a guest's latest sign-in, to within a day. It is NULL for those kept for good.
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
) /* sqlite: WITHOUT ROWID */;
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
) /* sqlite: WITHOUT ROWID */;
CREATE INDEX ratings_ranked ON ratings (mode, rating, player);

-- Which fight each of the backend's `start_fight` keys stands for.
CREATE TABLE start_keys (
    start_key TEXT PRIMARY KEY,
    fight TEXT NOT NULL UNIQUE
);

-- A row, not a sequence: its lock makes `finish_no` follow commit order, so cursors miss nothing.
CREATE TABLE counters (
    name TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO counters VALUES ('finished', 0);

/* postgres:
-- Even a table of one row has a key, or logical replication would forbid updating it.
CREATE TABLE schema_version (version INTEGER PRIMARY KEY);
INSERT INTO schema_version VALUES (0);

-- One lease for each start of a server. `rules` holds a "mode:version" for each mode that it runs.
-- Deleting the row is what frees a node's fights and the matchmaker.
CREATE TABLE nodes (
    name TEXT PRIMARY KEY,
    alone BOOLEAN NOT NULL,
    rules TEXT ARRAY NOT NULL,
    fights INTEGER NOT NULL,
    expires TIMESTAMPTZ NOT NULL,
    serves_until TIMESTAMPTZ NOT NULL
);

-- One row. `id` keeps clusters apart on a shared bus; `term` counts the matchmaker's moves.
CREATE TABLE cluster (
    id TEXT PRIMARY KEY,
    matchmaker TEXT REFERENCES nodes ON DELETE SET NULL,
    term BIGINT NOT NULL
);
INSERT INTO cluster VALUES (left(gen_random_uuid()::text, 8), NULL, 0);

-- Who may write each live fight, and the number of its last entry. Every turn updates a row.
CREATE TABLE leases (
    fight TEXT PRIMARY KEY,
    node TEXT REFERENCES nodes ON DELETE SET NULL,
    rules TEXT NOT NULL,
    number INTEGER NOT NULL
) WITH (fillfactor = 50);
CREATE INDEX leases_by_node ON leases (node);

-- Signed-in players. Of a player's connections, that with the highest `serial` stays.
CREATE TABLE connections (
    id TEXT PRIMARY KEY,
    serial BIGINT GENERATED ALWAYS AS IDENTITY,
    node TEXT NOT NULL REFERENCES nodes ON DELETE CASCADE,
    player TEXT NOT NULL,
    fate TEXT CHECK (fate IN ('replaced', 'erased'))
);
CREATE INDEX connections_by_player ON connections (player);
CREATE INDEX connections_by_node ON connections (node, fate);

-- Fights that a connection must hear of, kept until its node has seen to that.
CREATE TABLE summonses (
    serial BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    node TEXT NOT NULL,
    player TEXT NOT NULL,
    connection TEXT NOT NULL,
    fight TEXT NOT NULL,
    mode TEXT NOT NULL,
    side INTEGER NOT NULL
);
CREATE INDEX summonses_by_node ON summonses (node);
*/
