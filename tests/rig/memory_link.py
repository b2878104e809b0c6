"""A link that records what is sent on it, and delivers what a test gives it."""

from fracas.net.bus.transport import Packet


class MemoryLink:
    def __init__(self):
        self.handlers = {}
        self.sent = []

    def subscribe(self, subject, handler):
        self.handlers[subject] = handler

    def unsubscribe(self, subject):
        del self.handlers[subject]

    def send(self, subject, data, reply_to=""):
        self.sent.append(Packet(subject, data, reply_to))

    async def flush(self, seconds):
        return True

    def deliver(self, subject, data, reply_to=""):
        wildcard = f"{subject.rpartition('.')[0]}.*"
        handler = self.handlers.get(subject) or self.handlers[wildcard]
        handler(Packet(subject, data, reply_to))
