"""A fight's events, on their way to the players and the spectators that are on this node."""
