-- Since when a live fight has waited for its rules.
ALTER TABLE fights ADD COLUMN parked_ms BIGINT;

-- The cursors of the results up to this one were handed out as bare numbers.
INSERT INTO counters SELECT 'bare_cursors', value FROM counters WHERE name = 'finished';
