"""The Python SDK, bots, the load tool and the terminal client."""

__all__: list[str] = []
