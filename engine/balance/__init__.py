"""Balance reports: from seeded fights, through a tally of fixed size, to figures and verdicts."""
