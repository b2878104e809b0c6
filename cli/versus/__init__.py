"""Scripts against each other: playing the series, and its report."""
