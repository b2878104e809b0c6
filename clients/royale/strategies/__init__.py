"""Ready scripts, for `--strategy`. Each is a file such as a user would write."""

__all__: list[str] = []
