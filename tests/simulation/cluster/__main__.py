"""`python -m tests.simulation.cluster FIRST [COUNT]` runs seeds until one breaks a promise."""

import sys

from tests.rig.services import Postgres
from tests.simulation.cluster.world import simulate_cluster

first, count = int(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1
with Postgres() as postgres:
    for seed in range(first, first + count):
        entries, digest = simulate_cluster(seed, postgres)
        print(f"seed {seed} kept every promise, over {entries} entries; its digest is {digest}")
