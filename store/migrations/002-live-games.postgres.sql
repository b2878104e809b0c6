ALTER TABLE fights ADD COLUMN parked_ms BIGINT;
-- The nodes that have parked the fight, and so need not try it again.
ALTER TABLE leases ADD COLUMN parked_by TEXT ARRAY COLLATE "C" NOT NULL DEFAULT '{}';

-- The cursors of the results up to this one were handed out as bare numbers.
INSERT INTO counters SELECT 'bare_cursors', value FROM counters WHERE name = 'finished';
