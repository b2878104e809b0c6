"""`fracas`, with its fights' seeds drawn from the first argument: the same on every run."""

import random
import sys
from unittest.mock import patch

from fracas.actors import rulebooks
from fracas.cli.main import main

if __name__ == "__main__":
    seeds = random.Random(sys.argv.pop(1))
    with patch.object(rulebooks, "new_seed", lambda: seeds.randbytes(16).hex()):
        main()
