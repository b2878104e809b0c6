"""`fracas`, with its fights' seeds drawn from the first argument: a test meets the same luck."""

import random
import sys

from fracas.actors import rulebooks
from fracas.cli.main import main

if __name__ == "__main__":
    luck = random.Random(sys.argv.pop(1))
    rulebooks.new_seed = lambda: luck.randbytes(16).hex()
    main()
