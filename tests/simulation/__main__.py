"""`python -m tests.simulation FIRST [COUNT]` runs seeds, and stops at one that breaks a promise."""

import sys

from tests.simulation.world import simulate

first, count = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1
entries = 0
for seed in range(first, first + count):
    written, digest = simulate(seed)
    entries += written
print(
    f"{count} seeds kept every promise, over {entries} entries; the last one's digest is {digest}"
)
