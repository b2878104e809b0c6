"""The matchmaker, with its queues and rooms."""
