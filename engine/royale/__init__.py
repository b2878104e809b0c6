"""Ten to twenty leeks on a board, each for itself, after the Battle Royale of Leek Wars."""

__all__: list[str] = []
