"""A small game to build on: `game.py` holds one fight's rules, and `mode.py` declares the game."""
