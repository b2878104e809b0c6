"""Balance reports: from seeded bouts, through a tally of fixed size, to figures and verdicts."""
