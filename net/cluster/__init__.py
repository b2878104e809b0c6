"""The bus between a cluster's nodes. PostgreSQL holds all truth; NATS may lose any message."""

__all__: list[str] = []
