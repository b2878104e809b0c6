"""The protocol's and the architecture's pages say what the server does."""

import json
import re
from typing import get_args

from fracas.net.wire.replies import ServerMessage
from fracas.net.wire.requests import AnyRequest
from tests.rig.manual import ROOT, examples
from tests.rig.wire import JSON


async def test_the_protocols_conversation_happens(server, dial):
    client, chosen = await dial(server, JSON, silent=True), {}
    for line in examples("docs/protocol.md", "text")[0].splitlines():
        written = json.loads(line[2:])
        message = {key: chosen.get(str(value), value) for key, value in written.items()}
        if line.startswith(">"):
            await client.send(message)
            continue
        received = await client.take(message["type"])
        for key, value in message.items():
            if str(value).startswith("$"):
                chosen[value] = received[key]
            else:
                assert received[key] == value
    assert chosen.keys() == {"$player", "$token", "$fight", "$prompt"}


def test_the_protocols_page_has_every_message():
    page = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    tags = {kind.__struct_config__.tag for kind in get_args(AnyRequest | ServerMessage)}
    assert tags <= set(re.findall(r"`(\w+)[ `]", page))


def test_the_architectures_example_runs():
    names = {}
    exec(examples("docs/architecture.md", "python")[0], names)
    assert names["first"][-1]["type"] == "fight_ended"
