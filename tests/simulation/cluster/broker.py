"""NATS as Fracas uses it: it delays and loses packets, and each part of a split still answers."""

from fracas.net.bus.transport import Packet


class BrokerLink:
    """One node's `Link`. Packets between two nodes keep their order."""

    def __init__(self, world, process):
        self.handlers = {}
        self._world = world
        self._process = process
        self._last_arrival = 0

    def subscribe(self, subject, handler):
        self.handlers[subject] = handler

    def unsubscribe(self, subject):
        del self.handlers[subject]

    def send(self, subject, data, reply_to=""):
        world, sender = self._world, self._process
        if not sender.alive:
            return
        listeners = [
            node.link
            for node in world.nodes
            if node is not sender and world.joined(sender, node) and node.link.handler_of(subject)
        ]
        for link in listeners:
            if not world.mishap(world.packet_loss):
                link.expect(Packet(subject, data, reply_to))
        if reply_to and not listeners:
            self.expect(Packet(reply_to, b""))

    async def flush(self, seconds):
        return True

    def handler_of(self, subject):
        return self.handlers.get(subject) or self.handlers.get(f"{subject.rpartition('.')[0]}.*")

    def expect(self, packet):
        world = self._world
        delay = world.random.uniform(0, 0.003)
        self._last_arrival = max(self._last_arrival + 1e-5, world.now() + delay)
        world.loop.call_at(self._last_arrival, self._arrive, packet, context=self._process.context)

    def _arrive(self, packet):
        if self._process.alive and (handler := self.handler_of(packet.subject)):
            handler(packet)
