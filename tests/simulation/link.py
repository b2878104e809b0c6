"""A connection with no socket: a real session behind a line that delays, freezes and breaks."""

from collections import deque

import msgpack
from websockets.frames import Opcode

from fracas.net.codec import CODECS
from fracas.net.session import Session
from fracas.net.wire.codes import MSGPACK


class Line:
    """One direction. Messages take a random time, and keep their order."""

    def __init__(self, world, deliver):
        self._world = world
        self._deliver = deliver
        self._travelling = deque()

    def carry(self, message):
        self._travelling.append(message)
        self._world.soon(0.06, lambda: self._deliver(self._travelling.popleft()))


class Link:
    address = None

    def __init__(self, world, phone, gateway):
        self.phone = phone
        self.unanswered = {}
        self._world = world
        self._clocks = world.clock_promises
        self._up = Line(world, self._to_server)
        self._down = Line(world, self._to_phone)
        self.session = Session(gateway.services, self, CODECS[MSGPACK])
        world.links.append(self)

    def request(self, message):
        self._up.carry(message)

    def sever(self):
        """The server's end learns that the link is gone."""
        if self.session and self._clocks:
            self._clocks.note_drop(self)
        session, self.session = self.session, None
        if session:
            self._world.links.remove(self)
            self._world.promises.note_drop(list(session._subscriptions))
            session.end()
            self._down.carry(None)

    def plays_in(self, fight):
        subscription = self.session._subscriptions.get(fight)
        return bool(subscription and subscription.player)

    def send(self, frames):
        if self.session:
            for message in messages_in(frames):
                self._world.promises.check_sent(self, message)
                if self._clocks:
                    self._clocks.check_sent(self, message)
                self._down.carry(message)

    send_at_once = send

    def send_paced(self, frames):
        self._world.soon(0.05, lambda: self.session and self.send(frames()))

    def close(self, code, reason):
        self._world.promises.check_closed(self, code)
        self.sever()

    def _to_server(self, message):
        if self.session:
            self.unanswered[message["id"]] = message
            if self._clocks and message["type"] == "watch" and not self.phone.spectator:
                self._clocks.note_arrival(self, message["fight"])
            self.session.receive(Opcode.BINARY, msgpack.packb(message))

    def _to_phone(self, message):
        if self.phone.link is self:
            if message is None:
                self.phone.lose_link()
            else:
                self.phone.hear(message)


def messages_in(frames):
    while frames:
        extra = {126: 2, 127: 8}.get(frames[1], 0)
        start = 2 + extra
        end = start + (int.from_bytes(frames[2:start]) if extra else frames[1])
        yield msgpack.unpackb(frames[start:end])
        frames = frames[end:]
