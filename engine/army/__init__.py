"""Platoons and magic, after Péonline."""

__all__: list[str] = []
