import json

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import Opcode

from fracas.actors.messages import Batch
from fracas.net.codec import CODECS, plain
from fracas.net.errors import RequestError
from fracas.net.wire import requests
from fracas.net.wire.codes import JSON, MSGPACK
from fracas.store.records import pack

ENCODINGS = pytest.mark.parametrize(
    ("codec", "dump", "load"),
    [
        (CODECS[MSGPACK], msgpack.packb, msgpack.unpackb),
        (CODECS[JSON], lambda value: json.dumps(value).encode(), json.loads),
    ],
    ids=["msgpack", "json"],
)


@ENCODINGS
def test_a_request_is_read_and_a_bad_one_keeps_its_id(codec, dump, load):
    watch = {"type": "watch", "fight": "f", "id": 5}
    assert codec.request(codec.opcode, dump(watch)) == requests.Watch("f", id=5)
    bad = dump(watch | {"after": -1})
    with pytest.raises(RequestError, match="after"):
        codec.request(codec.opcode, bad)
    assert codec.id_in(bad) == 5


@ENCODINGS
def test_a_batch_is_framed_with_its_events(codec, dump, load):
    message = load(codec.batch_frame("f", Batch(2, 2, 9, False, pack([{"type": "hit"}])))[2:])
    assert (message["seq"], message["events"]) == (2, [{"type": "hit"}])


def test_a_frame_of_the_other_encoding_is_refused():
    with pytest.raises(RequestError, match="takes binary frames"):
        CODECS[MSGPACK].request(Opcode.TEXT, b'{"type": "ping"}')


@given(st.sampled_from([MSGPACK, JSON]), st.binary(max_size=12))
def test_stray_bytes_are_a_bad_message(encoding, payload):
    codec = CODECS[encoding]
    with pytest.raises(RequestError, match="cannot read the message"):
        codec.request(codec.opcode, payload)


@pytest.mark.parametrize(
    ("allowed", "refused", "cause"),
    [
        ([[1]], [[[1]]], "nested too deeply"),
        ({"1": 1}, {1: 1}, "keys must be strings"),
        ([-(2**31), 2**31 - 1], [2**31], "32 bits"),
        ({"x": 1.5}, {"x": float("nan")}, "float"),
        (["x", None, True], [b"x"], "bytes"),
    ],
)
def test_an_action_must_fit_both_encodings(allowed, refused, cause):
    plain(allowed, levels=2)
    with pytest.raises(RequestError, match=cause):
        plain(refused, levels=2)
