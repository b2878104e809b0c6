"""The journal, players, ratings and history, on SQLite or PostgreSQL."""

__all__: list[str] = []
