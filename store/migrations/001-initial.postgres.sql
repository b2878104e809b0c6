-- The SQLite file explains the tables that both databases have. Text is `COLLATE "C"` so that ids
-- sort by their bytes, as in SQLite, whatever the database's locale.

CREATE TABLE players (
    id TEXT COLLATE "C" PRIMARY KEY,
    name TEXT COLLATE "C" NOT NULL,
    token_hash BYTEA UNIQUE,
    seen_ms BIGINT
);
CREATE INDEX players_by_absence ON players (seen_ms) WHERE seen_ms IS NOT NULL;

CREATE TABLE contents (
    digest TEXT COLLATE "C" PRIMARY KEY,
    body BYTEA NOT NULL
);

CREATE TABLE fights (
    id TEXT COLLATE "C" PRIMARY KEY,
    mode TEXT COLLATE "C" NOT NULL,
    setup BYTEA NOT NULL,
    content TEXT COLLATE "C" NOT NULL,
    private BOOLEAN NOT NULL,
    started_ms BIGINT NOT NULL,
    ended_ms BIGINT,
    finish_no BIGINT,
    result BYTEA
);
CREATE INDEX fights_live ON fights (started_ms, id) WHERE finish_no IS NULL;
CREATE UNIQUE INDEX fights_finished ON fights (finish_no) WHERE finish_no IS NOT NULL;
CREATE INDEX fights_listed ON fights (mode, finish_no) WHERE finish_no IS NOT NULL AND NOT private;

CREATE TABLE entries (
    fight TEXT COLLATE "C" NOT NULL,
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

CREATE TABLE seats (
    fight TEXT COLLATE "C" NOT NULL,
    side INTEGER NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    queue_key TEXT COLLATE "C",
    playing BOOLEAN NOT NULL,
    finish_no BIGINT,
    rating_change INTEGER,
    PRIMARY KEY (fight, side)
);
CREATE INDEX seats_by_player ON seats (player, finish_no);
CREATE UNIQUE INDEX seats_by_key ON seats (player, queue_key) WHERE queue_key IS NOT NULL;

CREATE TABLE ratings (
    player TEXT COLLATE "C" NOT NULL,
    mode TEXT COLLATE "C" NOT NULL,
    mu DOUBLE PRECISION NOT NULL,
    sigma DOUBLE PRECISION NOT NULL,
    rating INTEGER NOT NULL,
    fights INTEGER NOT NULL,
    PRIMARY KEY (player, mode)
);
CREATE INDEX ratings_ranked ON ratings (mode, rating, player);

CREATE TABLE start_keys (
    start_key TEXT COLLATE "C" PRIMARY KEY,
    fight TEXT COLLATE "C" NOT NULL UNIQUE
);

CREATE TABLE counters (
    name TEXT COLLATE "C" PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO counters VALUES ('finished', 0);

-- The remaining tables exist only on PostgreSQL.

-- Even a table of one row has a key, or logical replication would forbid updating it.
CREATE TABLE schema_version (version INTEGER PRIMARY KEY);
INSERT INTO schema_version VALUES (0);

-- One lease for each start of a server. `rules` holds a "mode:version" for each mode that it runs.
-- Deleting the row is what frees a node's fights and the matchmaker.
CREATE TABLE nodes (
    name TEXT COLLATE "C" PRIMARY KEY,
    alone BOOLEAN NOT NULL,
    rules TEXT ARRAY COLLATE "C" NOT NULL,
    fights INTEGER NOT NULL,
    expires TIMESTAMPTZ NOT NULL,
    serves_until TIMESTAMPTZ NOT NULL
);

-- One row. `id` keeps clusters apart on a shared bus; `term` counts the matchmaker's moves.
CREATE TABLE cluster (
    id TEXT COLLATE "C" PRIMARY KEY,
    matchmaker TEXT COLLATE "C" REFERENCES nodes ON DELETE SET NULL,
    term BIGINT NOT NULL
);
INSERT INTO cluster VALUES (left(gen_random_uuid()::text, 8), NULL, 0);

-- Who may write each live fight, and the number of its last entry. Every turn updates a row.
CREATE TABLE leases (
    fight TEXT COLLATE "C" PRIMARY KEY,
    node TEXT COLLATE "C" REFERENCES nodes ON DELETE SET NULL,
    rules TEXT COLLATE "C" NOT NULL,
    number INTEGER NOT NULL
) WITH (fillfactor = 50);
CREATE INDEX leases_by_node ON leases (node);

-- Signed-in players. Of a player's connections, that with the highest `serial` stays.
CREATE TABLE connections (
    id TEXT COLLATE "C" PRIMARY KEY,
    serial BIGINT GENERATED ALWAYS AS IDENTITY,
    node TEXT COLLATE "C" NOT NULL REFERENCES nodes ON DELETE CASCADE,
    player TEXT COLLATE "C" NOT NULL,
    fate TEXT COLLATE "C" CHECK (fate IN ('replaced', 'erased'))
);
CREATE INDEX connections_by_player ON connections (player);
CREATE INDEX connections_by_node ON connections (node, fate);

-- Fights that a connection must hear of, kept until its node has sent the notice.
CREATE TABLE summonses (
    serial BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    node TEXT COLLATE "C" NOT NULL,
    player TEXT COLLATE "C" NOT NULL,
    connection TEXT COLLATE "C" NOT NULL,
    fight TEXT COLLATE "C" NOT NULL,
    mode TEXT COLLATE "C" NOT NULL,
    side INTEGER NOT NULL
);
CREATE INDEX summonses_by_node ON summonses (node);
