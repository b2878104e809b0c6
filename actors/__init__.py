"""The actor runtime, and the actors that run fights on it."""

__all__: list[str] = []
