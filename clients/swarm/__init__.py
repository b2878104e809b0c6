"""The load tool: many lean clients that play and watch real fights, and what they measured."""

__all__: list[str] = []
