"""The `fracas` command. The other packages are assembled here, and nowhere else."""

__all__: list[str] = []
