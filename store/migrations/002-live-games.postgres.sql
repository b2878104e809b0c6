ALTER TABLE fights ADD COLUMN parked_ms BIGINT;
-- The nodes that have parked the fight, and so need not try it again.
ALTER TABLE leases ADD COLUMN parked_by TEXT ARRAY COLLATE "C" NOT NULL DEFAULT '{}';
