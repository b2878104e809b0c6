"""Connections share a parser, and no byte of one may reach another."""

import random
import socket
from contextlib import ExitStack

import msgpack
import pytest
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from fracas.net.websocket.framing import header
from tests.rig.server import Server

CLIENTS, MESSAGES = 4, 30


@pytest.mark.parametrize("length", [0, 1, 125, 126, 65_535, 65_536])
@pytest.mark.parametrize("opcode", [Opcode.TEXT, Opcode.BINARY])
def test_a_kept_header_makes_the_frame_that_the_library_would(opcode, length):
    payload = b"x" * length
    assert header(opcode, length) + payload == Frame(opcode, payload).serialize(mask=False)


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


def test_frames_cut_anywhere_and_interleaved_reach_their_own_sessions(tmp_path):
    dice = random.Random(1)
    with ExitStack() as stack:
        server = Server(tmp_path, max_requests_per_second=100_000).start()
        stack.callback(server.kill)

        def connect():
            link = socket.create_connection(("127.0.0.1", server.port), timeout=60)
            client = Trickle(stack.enter_context(link), server.url)
            client.prepare({"type": "hello", "spectate": True}, fragmented=False)
            client.send(100)
            client.replies(1)
            return client

        pacer, *clients = (connect() for _ in range(CLIENTS + 1))
        ids = {
            client: [f"{number}/{each}" for each in range(MESSAGES)]
            for number, client in enumerate(clients)
        }
        for client in clients:
            for each in ids[client]:
                client.prepare({"type": "ping", "id": each}, fragmented=dice.random() < 0.3)
        while waiting := [client for client in clients if client.unsent]:
            dice.choice(waiting).send(dice.choice([1, 2, 4, 6, 9, 30]))
            # A round trip, so that the server reads each piece on its own.
            pacer.prepare({"type": "ping"}, fragmented=False)
            pacer.send(100)
            assert pacer.replies(1) == [{"type": "pong"}]
        for client in clients:
            assert [reply["re"] for reply in client.replies(MESSAGES)] == ids[client]
