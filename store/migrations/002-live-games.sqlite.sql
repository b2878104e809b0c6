-- Since when a live fight has waited for its rules.
ALTER TABLE fights ADD COLUMN parked_ms BIGINT;
