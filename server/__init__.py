"""Putting a server together."""
