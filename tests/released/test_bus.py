"""Nodes of two releases share a bus during an upgrade, and must understand each other."""

import base64
import json

import nats
import pytest
from msgspec import msgpack

from fracas.actors.messages import UNAVAILABLE
from fracas.net.bus import envelopes
from tests.released.frozen import FOLDER, recorded, without_new_fields
from tests.rig.services import Nats
from tests.rig.wire import PATIENCE, eventually

MESSAGES = [
    (line["name"], line["subject"], base64.b64decode(line["base64"]))
    for line in map(json.loads, (FOLDER / "bus.jsonl").read_text().splitlines())
]
DECODERS = {
    "fight": envelopes.unpack_for_fight,
    "node": envelopes.unpack_for_node,
    "all": envelopes.unpack_for_node,
    "news": envelopes.unpack_news,
    "player": envelopes.unpack_notice,
    "reply": envelopes.unpack_verdict,
    "count": envelopes.unpack_counts,
}


def kind_of(subject):
    return subject.split(".")[3]


def first(name, kind):
    """The subject and bytes of the first such message."""
    return next((to, data) for named, to, data in MESSAGES if (named, kind_of(to)) == (name, kind))


@pytest.mark.parametrize(
    ("subject", "data"), [pytest.param(to, data, id=name) for name, to, data in MESSAGES]
)
def test_a_message_is_read_and_is_written_again_with_every_released_field(subject, data):
    released = msgpack.decode(data)
    today = msgpack.decode(msgpack.encode(DECODERS[kind_of(subject)](data)))
    assert without_new_fields(today, released) == released


def test_the_refusal_that_means_try_again_keeps_its_words():
    """A released node recognises it by comparing the whole message."""
    assert envelopes.unpack_verdict(first("Refused", "reply")[1]) == UNAVAILABLE


async def test_a_node_answers_on_the_released_subjects(serve, dial, postgres_db):
    released = recorded("postgres")
    fight = released["fights"]["live-duel"]["fight"]
    with Nats() as bus:
        server = serve(db=postgres_db, bus=bus.url, turn_seconds=600)
        await eventually(lambda: server.get("/readyz")[0] == 200)
        ada = await dial(server, token=released["tokens"]["ada"])
        await ada.ask("watch", fight=fight)
        async with await nats.connect(bus.url) as old_node:

            async def ask(name, kind):
                reply = await old_node.request(*first(name, kind), timeout=PATIENCE)
                return msgpack.decode(reply.data)

            news = await old_node.subscribe(first("Head", "news")[0])
            # The node repeats a fight's head once it runs that fight.
            assert msgpack.decode((await news.next_msg(PATIENCE)).data)
            assert await ask("Census", "all") == {}
            assert (await ask("Concede", "fight"))["type"] == "Done"
            assert (await ada.ending(fight))["reason"] == "forfeit"
            await old_node.publish(*first("Erased", "player"))
            assert await ada.closed() == 4004
        server.kill()
