"""Watching a fight, and taking part in it."""

import asyncio
from base64 import b64encode
from functools import partial

from fracas.actors import messages
from fracas.net.errors import RequestError
from fracas.net.handlers import lookup
from fracas.net.session import Session
from fracas.net.subscription import Subscription
from fracas.net.wire import replies, requests
from fracas.store import journal, replay


async def watch(session: Session, request: requests.Watch) -> None:
    node, fight = session.gateway.node, request.fight
    most = session.gateway.limits.max_subscriptions
    if fight not in session.subscriptions and len(session.subscriptions) >= most:
        raise RequestError("full", f"a connection can watch {most} fights at once")
    setup = (await lookup.record(session, fight)).setup
    if request.after is None:
        lookup.rulebook(session, setup.mode)
    last = await node.store.read(journal.last_entry(fight))
    if last is None:
        raise RequestError.of(messages.NO_SUCH_FIGHT)
    if (request.after or 0) > last.head:
        raise RequestError("bad_message", f"the fight has no event {request.after} yet")
    player = session.identity and session.identity.player
    seated = player.id if player and setup.side_of(player.id) is not None else None
    if seated is None and node.timing.spectator_delay:
        horizon = node.runtime.unix_ms() - round(node.timing.spectator_delay * 1000)
        last = await node.store.read(journal.last_entry(fight, horizon))
    answered = asyncio.Event()

    def answer(reply: replies.Reply) -> None:
        session.reply(request.id, reply)
        answered.set()

    Subscription(session, fight, setup.mode, seated, last, request.after, answer)
    await answered.wait()


async def unwatch(session: Session, request: requests.Unwatch) -> replies.Ok:
    if subscription := session.subscriptions.get(request.fight):
        subscription.cancel()
    return replies.Ok()


async def act(session: Session, request: requests.Act) -> None:
    session.act(request, session.player())


async def order(session: Session, request: requests.Order) -> replies.Ok:
    session.check_plain(request.action)
    player = session.player().id
    placed = messages.PlaceOrder(player, request.fighter, request.action, request.after)
    return await ask_fight(session, request.fight, placed)


async def forfeit(session: Session, request: requests.Forfeit) -> replies.Ok:
    return await ask_fight(session, request.fight, messages.Concede(session.player().id))


async def autopilot(session: Session, request: requests.Autopilot) -> replies.Ok:
    switch = messages.SwitchAutopilot(session.player().id, request.on)
    return await ask_fight(session, request.fight, switch)


async def ask_fight(session: Session, fight: str, request: messages.PlayerRequest) -> replies.Ok:
    await session.ask(partial(session.gateway.node.bus.ask_fight, fight, request), messages.Done)
    return replies.Ok()


async def export(session: Session, request: requests.Export) -> None:
    if (await lookup.record(session, request.fight)).result is None:
        raise RequestError("illegal", "a fight can be exported once it has ended")
    async with session.gateway.exports:
        gathered = await replay.gather(session.gateway.node.store, request.fight)
        if gathered is None:
            raise RequestError.of(messages.NO_SUCH_FIGHT)
        file = await asyncio.to_thread(replay.to_file, *gathered)
    frame = session.codec.frame(
        replies.Exported(request.fight, b64encode(file).decode(), re=request.id)
    )
    sent = asyncio.Event()

    def when_there_is_room() -> bytes:
        sent.set()
        return frame

    session.connection.send_paced(when_there_is_room)
    await sent.wait()
