"""Playing fights with a strategy, and running users' scripts."""
