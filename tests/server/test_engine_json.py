"""JSON as the standard libraries of Unity, Godot and Lua write it."""

import json
from types import SimpleNamespace
from typing import get_args

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.asyncio.client import connect
from websockets.frames import Opcode

from fracas.engine import BadLoadout
from fracas.engine.readings import accepted, action_meant
from fracas.net.codec import CODECS
from fracas.net.wire.codes import JSON
from fracas.net.wire.requests import AnyRequest
from fracas.store import journal
from fracas.store.databases import open_store
from fracas.store.records import unpack_command
from tests.rig.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("engines"), seed="engines").start()
    yield server
    server.kill()


def as_godot(value):
    return json.loads(json.dumps(value), parse_int=float)


def sample(kind):
    """A value that fits a request's field."""
    info = msgspec.inspect
    match kind:
        case info.UnionType(types=[first, *_]):
            return sample(first)
        case info.StructType(fields=fields):
            return {field.name: sample(field.type) for field in fields}
        case info.ListType(item_type=item):
            return [sample(item)]
        case info.LiteralType(values=[first, *_]):
            return first
        case info.IntType(le=most) | info.FloatType(le=most):
            return int(most or 2)
    return {info.BoolType: True, info.DictType: {}}.get(type(kind), "word")


@pytest.mark.parametrize("kind", get_args(AnyRequest), ids=lambda kind: kind.__name__)
def test_every_field_of_every_request(kind):
    def read(fields):
        return CODECS[JSON].request(Opcode.TEXT, json.dumps(fields).encode())

    described = msgspec.inspect.type_info(kind)
    clean = sample(described) | {"type": described.tag}
    assert repr(read(as_godot(clean))) == repr(read(clean))
    for field in described.fields:
        if clean[field.name] == {}:
            assert read(clean | {field.name: []}) == read(clean)
        free = field.name == "id" or isinstance(field.type, msgspec.inspect.AnyType)
        if not (field.required or free):
            absent = read({name: value for name, value in clean.items() if name != field.name})
            assert read(clean | {field.name: ""}) == read(clean | {field.name: None}) == absent


@pytest.mark.parametrize(
    ("query", "subprotocols", "text"),
    [("?format=json", None, False), ("", None, True), ("", None, False), ("", [JSON], False)],
)
async def test_json_is_answered_in_json_however_it_comes(server, query, subprotocols, text):
    async with connect(server.url + query, subprotocols=subprotocols, proxy=None) as socket:

        async def ask(payload):
            await socket.send(payload, text=text)
            return json.loads(await socket.recv())

        if query or text:
            assert (await ask("not JSON"))["code"] == "bad_message"
        welcome = await ask('{"type": "hello", "token": "", "name": ""}')
        assert welcome["name"].startswith("Guest")
        assert repr(await ask('{"type": "ping", "id": 3.0}')) == repr({"type": "pong", "re": 3})


@pytest.mark.parametrize(
    ("mode", "fields", "complaint"),
    [
        *[(mode, {"loadout": blank}, None) for mode in ("arena", "army") for blank in ([], "")],
        ("duel", {"loadout": {"level": 7.0, "class": "", "monster": None}}, None),
        ("royale", {"level": 50.0, "loadout": {"stats": [], "chips": {}, "weapons": []}}, None),
        ("royale", {"level": 50.5}, "got `float` - at `$.level`"),
        ("royale", {"loadout": {"stats": {"life": 4.5}}}, "got `float`"),
        ("royale", {"loadout": {"stats": [], "weapons": ["spoon"]}}, "spoon"),
        ("army", {"loadout": {"platoons": []}}, "length >= 1|not 0"),
    ],
)
async def test_loadouts(server, dial, mode, fields, complaint):
    reply = await (await dial(server, JSON)).ask("queue", mode=mode, versus="bots", **fields)
    if complaint:
        assert any(words in reply["message"] for words in complaint.split("|")), reply
    else:
        assert reply["type"] == "queued", reply


async def test_an_action_is_journalled_as_a_clean_client_sends_it(serve, dial):
    server = serve()
    player = await dial(server, JSON)
    await player.ask("queue", mode="royale", versus="bots")
    first = await player.take("prompt")
    move = next(action for action in first["legal"] if action["type"] == "move")
    act = as_godot({"fight": first["fight"], "prompt": first["prompt"]})
    assert await player.refusal("act", **act, action=move | {"cell": [0.5, 1]}) == "illegal"
    for _ in range(2):
        sent = as_godot(move) | {"item": "", "target": None}
        assert (await player.ask("act", **act, action=sent))["type"] == "ack"
    assert await player.refusal("act", **act, action={"type": "end_turn"}) == "stale"

    second = await player.take("prompt")
    order = {"fight": second["fight"], "fighter": second["fighter"], "after": second["seq"]}
    await player.ask("order", **order, action={"type": "end_turn", "item": "", "cell": []})
    await player.take("prompt_closed", reason="order")
    server.stop()
    async with open_store(str(server.db)) as store:
        for prompt, meant in (first, move), (second, {"type": "end_turn"}):
            entry = await store.read(journal.answer_to(prompt["fight"], prompt["prompt"]))
            assert repr(unpack_command(entry.command).action) == repr(meant)


@given(st.lists(st.sampled_from([[], {}]), max_size=5), st.sampled_from([[], {}]))
def test_any_mix_of_empty_lists_and_maps_is_recovered(meant, written):
    def only_that(reading):
        if reading != {"parts": meant, "motto": ""}:
            raise BadLoadout("no")
        return reading

    sent = {"parts": [written] * len(meant), "motto": ""}
    assert accepted(only_that, sent)["parts"] == meant


def test_a_listed_action_gets_back_the_nil_that_lua_dropped():
    legal = [{"type": "pass", "to": None, "cards": {}}, {"type": "pass", "to": "", "cards": {}}]
    game = SimpleNamespace(legal=lambda fighter: legal)
    assert action_meant(game, "a1", {"type": "pass", "cards": []}) == legal[0]
    assert action_meant(game, "a1", dict(legal[1])) == legal[1]
