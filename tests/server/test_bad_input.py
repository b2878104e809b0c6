"""Whatever a client sends, it gets a reply or a close code, and the server logs no traceback."""

import json
import socket
from contextlib import contextmanager, suppress
from typing import get_args

import msgpack
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from fracas.engine.registry import installed_modes
from fracas.net.wire.requests import AnyRequest
from tests.rig.server import Server
from tests.rig.wire import JSON, MSGPACK

KINDS = {kind.__struct_config__.tag: kind.__struct_fields__ for kind in get_args(AnyRequest)}
WORDS = [
    *installed_modes(),
    "type",
    "target",
    "heroes",
    "a1",
    "bots",
    "0",
    "1:2:3",
    "-",
    "\x00",
    "",
]

scalars = (
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.integers(-2, 40)
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(WORDS)
)
values = st.recursive(
    scalars,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3)
    ),
    max_leaves=6,
)

PUSHES = {"lobby", "matched", "events", "prompt", "prompt_closed", "private"}
PUSHES |= {"clocks", "presence", "emote", "rematch_asked"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    options = {
        "max_requests_per_second": 100_000,
        "pace_ms": 60_000,
        "max_fights_per_player": 10**6,
    }
    server = Server(tmp_path_factory.mktemp("bad-input"), **options).start()
    yield server
    server.kill()


class Client:
    def __init__(self, server, opened):
        self.server = server
        self.socket = opened
        self.in_json = opened.subprotocol == JSON
        assert self.reply_to(self.encode({"type": "hello"}))["type"] == "welcome"

    def encode(self, message):
        return json.dumps(message).encode() if self.in_json else msgpack.packb(message)

    def reply_to(self, payload, text=None):
        """The next message that is no push."""
        self.socket.send(payload, text=self.in_json if text is None else text)
        while True:
            data = self.socket.recv(60)
            message = json.loads(data) if self.in_json else msgpack.unpackb(data)
            if message["type"] not in PUSHES:
                assert message.get("code") != "internal", self.server.log_file.read_text()
                return message

    def still_served(self):
        assert self.reply_to(self.encode({"type": "ping", "id": "x"})) == {
            "type": "pong",
            "re": "x",
        }
        assert "Traceback" not in self.server.log_file.read_text()


@contextmanager
def signed_in(server, subprotocol):
    with connect(server.url, subprotocols=[subprotocol], proxy=None, max_size=None) as opened:
        yield Client(server, opened)


@pytest.fixture(params=[MSGPACK, JSON])
def client(request, server):
    with signed_in(server, request.param) as client:
        yield client


@pytest.fixture
def fights(client):
    """A live fight in each mode, and under "spare" one that may be forfeited."""

    def start(mode):
        client.reply_to(client.encode({"type": "queue", "mode": mode, "versus": "bots"}))
        return client.reply_to(client.encode({"type": "leave"}))["fight"]

    return {mode: start(mode) for mode in installed_modes()} | {"spare": start("arena")}


def test_a_field_that_may_be_left_out_may_be_nil():
    for kind in get_args(AnyRequest):
        for field in msgspec.structs.fields(kind):
            assert field.required or msgspec.convert(None, field.type) is field.default


@settings(max_examples=400)
@given(data=st.data())
def test_mistyped_requests(client, fights, data):
    kind = data.draw(st.sampled_from(sorted(KINDS)))
    sound = {"mode": "arena", "prompt": 1, "after": 0, "fighter": "a1", "action": {}, "on": False}
    sound["mode"] = data.draw(st.sampled_from(sorted(installed_modes())))
    fight = fights["spare" if kind == "forfeit" else sound["mode"]]
    spoiled = data.draw(st.dictionaries(st.sampled_from(KINDS[kind]), values, max_size=2))
    client.reply_to(client.encode({"type": kind, "fight": fight, **sound, **spoiled}))
    client.still_served()


@given(message=values, data=st.data())
def test_truncated_and_fragmented_messages(client, message, data):
    whole = client.encode({"type": "modes", "id": 5, "ignored": message})
    cut = data.draw(st.integers(0, len(whole) - 1))
    assert client.reply_to(whole[:cut])["code"] == "bad_message"
    assert (
        client.reply_to([whole[:cut], b"", whole[cut:]])["type"] == client.reply_to(whole)["type"]
    )
    client.still_served()


@given(payload=st.binary(max_size=40), text=st.booleans())
def test_arbitrary_bytes(client, payload, text):
    assert client.reply_to(payload, text)["type"] == "error"
    client.still_served()


@given(depth=st.integers(17, 7000), field=st.sampled_from(["loadout", "mode", "ignored"]))
def test_deep_nesting(client, depth, field):
    marker = client.encode("marker")
    deep = b"[" * depth + b"]" * depth if client.in_json else b"\x91" * depth + b"\x90"
    payload = client.encode({"type": "queue", "mode": "none", field: "marker"})
    assert client.reply_to(payload.replace(marker, deep))["type"] == "error"
    client.still_served()


@settings(max_examples=20)
@given(size=st.integers(16_385, 300_000), subprotocol=st.sampled_from([MSGPACK, JSON]))
def test_oversized_messages(server, size, subprotocol):
    with signed_in(server, subprotocol) as client, pytest.raises(ConnectionClosed) as closed:
        client.reply_to(b"x" * size)
    assert closed.value.rcvd.code == 1009


HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
frames = st.builds(
    lambda head, body: bytes([head, 0x80 | len(body)]) + bytes(4) + body,
    st.sampled_from([0x00, 0x01, 0x02, 0x80, 0x81, 0x82, 0x88, 0x89, 0x8A, 0x83, 0xC2]),
    st.binary(max_size=6),
)


@settings(max_examples=200)
@given(
    kept=st.just(len(HANDSHAKE)) | st.integers(0, len(HANDSHAKE)),
    noise=st.lists(frames | st.binary(max_size=12), max_size=4),
    waits=st.booleans(),
)
def test_broken_handshakes_and_frames(server, kept, noise, waits):
    with socket.create_connection(("127.0.0.1", server.port), 60) as raw:
        if waits and kept == len(HANDSHAKE):
            raw.sendall(HANDSHAKE)
            assert raw.recv(4096).startswith(b"HTTP/1.1 101")
            kept = 0
        with suppress(ConnectionError):
            raw.sendall(HANDSHAKE[:kept] + b"".join(noise))
            raw.shutdown(socket.SHUT_WR)
            while raw.recv(4096):
                pass
    assert server.get("/healthz")[0] == 200
    assert "Traceback" not in server.log_file.read_text()
