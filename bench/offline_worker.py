"""For each seed on its input, play that fight and print its CPU time and a digest of its events.

It runs in other installs, so it uses only what every release has.
"""

import hashlib
import json
import platform
import sys
from time import process_time

from fracas.engine.content import load_content
from fracas.engine.offline import bot_fight, play_out
from fracas.engine.registry import installed_modes


def main() -> None:
    mode = installed_modes()[sys.argv[1]]
    content = load_content(mode)
    print(platform.python_version(), flush=True)
    for seed in sys.stdin:
        began = process_time()
        started, *events, ended = play_out(bot_fight(mode, content, seed.strip()))
        seconds = process_time() - began
        # The first and the last event gain fields from one event format to the next.
        story = json.dumps([started["state"], events, ended["places"]])
        print(seconds, hashlib.sha256(story.encode()).hexdigest(), flush=True)


if __name__ == "__main__":
    main()
