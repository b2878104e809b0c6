"""Sockets: accepting them, and reading and writing their frames."""
