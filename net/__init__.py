"""The WebSocket gateway, sign-in, limits, HTTP routes and the bus."""

__all__: list[str] = []
