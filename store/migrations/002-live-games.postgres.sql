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
