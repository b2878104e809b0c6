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
