"""The `fracas` command: the only place that wires the parts together."""

__all__: list[str] = []
