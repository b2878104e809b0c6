"""The messages of protocol version 1, shared by the server and its clients."""

__all__: list[str] = []
