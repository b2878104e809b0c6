"""Frames are read as `websockets` reads them, and no byte of one connection reaches another."""

import random
import socket
from contextlib import ExitStack

import msgpack
import pytest
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from fracas.net.websocket.framing import Parsers, header, short_message
from tests.rig.server import Server

CLIENTS, MESSAGES = 4, 30


@pytest.mark.parametrize("length", [0, 1, 125, 126, 65_535, 65_536])
@pytest.mark.parametrize("opcode", [Opcode.TEXT, Opcode.BINARY])
def test_a_kept_header_makes_the_frame_that_the_library_would(opcode, length):
    payload = b"x" * length
    assert header(opcode, length) + payload == Frame(opcode, payload).serialize(mask=False)


def near_miss(dice):
    """A valid frame, or one that is changed in one way."""
    opcode, fin = dice.choice([*Opcode, *[Opcode.TEXT, Opcode.BINARY] * 6]), dice.random() < 0.9
    payload = dice.randbytes(dice.choice([0, 1, 124, 125, 126, 127, 128, dice.randrange(300)]))
    frame = Frame(Opcode.BINARY, payload, fin).serialize(mask=dice.random() < 0.9)
    data = bytearray([frame[0] & 0xF0 | opcode, *frame[1:]])
    match dice.randrange(8):
        case 0:
            data[dice.randrange(2)] ^= 1 << dice.randrange(8)
        case 1:
            del data[dice.randrange(len(data)) :]
        case 2:
            data += dice.choice([bytes(data), dice.randbytes(1), dice.randbytes(4)])
    return bytes(data)


def test_a_short_message_is_taken_exactly_when_the_library_reads_one():
    dice, taken = random.Random(1), 0
    for _ in range(10_000):
        data, parser, expected = near_miss(dice), Parsers(256).borrow(), None
        parser.receive_data(data)
        match parser.events_received():
            case [Frame(Opcode.TEXT | Opcode.BINARY as opcode, payload, fin=True)]:
                if parser.at_rest and not parser.failed and len(payload) < 126:
                    expected = opcode, payload
        assert short_message(data) == expected, data.hex()
        taken += expected is not None
    assert 1000 < taken < 9000


class Trickle:
    """A client that sends its frames a few bytes at a time."""

    def __init__(self, link, url):
        self.link = link
        self.unsent = b""
        self.protocol = ClientProtocol(parse_uri(url))
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.protocol.send_request(self.protocol.connect())
        link.sendall(b"".join(self.protocol.data_to_send()))
        next(self.events())

    def prepare(self, message, fragmented):
        payload = msgpack.packb(message)
        if fragmented:
            self.protocol.send_binary(payload[:3], fin=False)
            self.protocol.send_ping(b"")
            self.protocol.send_continuation(payload[3:], fin=True)
        else:
            self.protocol.send_binary(payload)
        self.unsent += b"".join(self.protocol.data_to_send())

    def send(self, size):
        self.link.sendall(self.unsent[:size])
        self.unsent = self.unsent[size:]

    def events(self):
        while data := self.link.recv(4096):
            self.protocol.receive_data(data)
            yield from self.protocol.events_received()

    def replies(self, count):
        frames = (frame for frame in self.events() if frame.opcode is Opcode.BINARY)
        return [msgpack.unpackb(next(frames).data) for _ in range(count)]

    def round_trip(self):
        """After this, the server has read what any client had sent."""
        self.prepare({"type": "ping"}, fragmented=False)
        self.send(100)
        assert self.replies(1) == [{"type": "pong"}]


def signed_in(stack, server):
    link = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    client = Trickle(stack.enter_context(link), server.url)
    client.prepare({"type": "hello", "spectate": True}, fragmented=False)
    client.send(100)
    client.replies(1)
    return client


def test_the_rest_of_a_frame_is_never_taken_for_a_short_message(tmp_path):
    decoy = Frame(Opcode.BINARY, msgpack.packb({"type": "ping", "id": "decoy"})).serialize(
        mask=True
    )
    with ExitStack() as stack:
        server = Server(tmp_path).start()
        stack.callback(server.kill)
        pacer, client = signed_in(stack, server), signed_in(stack, server)
        client.link.sendall(bytes([0x82, 0x80 | len(decoy), 0, 0, 0, 0]))
        pacer.round_trip()
        client.link.sendall(decoy)
        assert client.replies(1)[0]["code"] == "bad_message"


def test_frames_cut_anywhere_and_interleaved_reach_their_own_sessions(tmp_path):
    dice = random.Random(1)
    with ExitStack() as stack:
        server = Server(tmp_path, max_requests_per_second=100_000).start()
        stack.callback(server.kill)
        pacer, *clients = (signed_in(stack, server) for _ in range(CLIENTS + 1))
        ids = {
            client: [f"{number}/{each}" for each in range(MESSAGES)]
            for number, client in enumerate(clients)
        }
        for client in clients:
            for each in ids[client]:
                client.prepare({"type": "ping", "id": each}, fragmented=dice.random() < 0.3)
        while waiting := [client for client in clients if client.unsent]:
            dice.choice(waiting).send(dice.choice([1, 2, 4, 6, 9, 30]))
            pacer.round_trip()
        for client in clients:
            assert [reply["re"] for reply in client.replies(MESSAGES)] == ids[client]
