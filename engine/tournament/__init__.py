"""Pairing, judging and ranking a tournament, as pure functions."""
