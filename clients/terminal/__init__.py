"""Fights in a terminal: drawn, narrated, watched and played."""

__all__: list[str] = []
