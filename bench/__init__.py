"""Measurements. docs/performance.md gives their method."""
