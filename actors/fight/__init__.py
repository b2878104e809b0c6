"""One fight's actors: its arena and heroes, and the registry of a node's arenas."""
