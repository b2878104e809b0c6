"""A studio's receiver on loopback, which checks each webhook with the reference library."""

from base64 import b64encode
from contextlib import asynccontextmanager

from aiohttp import web
from standardwebhooks import Webhook

from tests.rig.wire import eventually

SECRET = "whsec_" + b64encode(b"only the studio knows this secret").decode()


class Receiver:
    """`attempts` has each request's headers and raw body, and `taken` the bodies by id."""

    def __init__(self):
        self.url = None
        self.attempts = []
        self.taken = {}
        self.status = 204

    @property
    def flags(self):
        return {"webhook_url": self.url, "webhook_secret": SECRET}

    async def answer(self, request):
        headers, raw = request.headers, await request.read()
        body = Webhook(SECRET).verify(raw, dict(headers))
        self.attempts.append((headers, raw))
        if self.status == 204:
            self.taken[headers["webhook-id"]] = body
        return web.Response(status=self.status, headers={"Location": "/elsewhere"})

    def of_type(self, kind):
        return [body["data"] for body in self.taken.values() if body["type"] == kind]

    async def wait_for(self, kind, count=1):
        await eventually(lambda: len(self.of_type(kind)) >= count)
        return self.of_type(kind)


@asynccontextmanager
async def receiving():
    receiver, app = Receiver(), web.Application()
    app.router.add_post("/{path:.*}", receiver.answer)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        receiver.url = f"http://127.0.0.1:{runner.addresses[0][1]}/hooks"
        yield receiver
    finally:
        await runner.cleanup()
