"""Reading the frozen files, and comparing today's output with them."""

import gzip
import json
from pathlib import Path

FOLDER = Path(__file__).parent
MODES = ["arena", "army", "duel", "royale"]


def unzipped(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


def recorded(name):
    return json.loads(unzipped(f"{name}.json"))


def without_new_fields(today, released):
    """What a reader sees of `today` if it knows only the fields in `released`."""
    if isinstance(today, dict) and isinstance(released, dict) and released:
        return {k: without_new_fields(v, released[k]) for k, v in today.items() if k in released}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return list(map(without_new_fields, today, released))
    return today
