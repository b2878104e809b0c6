"""How a message reaches a fight, a player or the matchmaker: in this process, or over NATS."""
