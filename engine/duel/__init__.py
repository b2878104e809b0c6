"""Power, speed and technique: one fighter against another, both choosing at once."""

__all__: list[str] = []
