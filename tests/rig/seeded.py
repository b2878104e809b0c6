"""`fracas`, with its fights' seeds drawn from the first argument: the same on every run."""

import random
import sys
from unittest.mock import patch

from fracas.actors import rulebooks
from fracas.cli.main import main


def main_with_seed(seed):
    seeds = random.Random(seed)
    with patch.object(rulebooks, "new_seed", lambda: seeds.randbytes(16).hex()):
        main()


if __name__ == "__main__":
    main_with_seed(sys.argv.pop(1))
