"""Which node does what. PostgreSQL holds all truth, so NATS may lose any message."""
