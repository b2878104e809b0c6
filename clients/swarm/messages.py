"""The few fields of the server's messages that the swarm reads."""

from msgspec import Raw, Struct, msgpack


class Listed(Struct, gc=False):
    fight: str
    ended: bool = False


class Message(Struct, gc=False):
    """Any message from the server, with its events and actions left encoded."""

    type: str = ""
    re: int | str | None = None
    fight: str | None = None
    seq: int = 0
    prompt: int = 0
    events: tuple[Raw, ...] = ()
    legal: tuple[Raw, ...] = ()
    result: dict[str, Raw] | None = None
    code: str = ""
    message: str = ""
    token: str | None = None
    heartbeat_ms: int = 0
    fights: tuple[Listed, ...] = ()
    rows: tuple[Listed, ...] = ()


class _Typed(Struct, gc=False):
    type: str


decode = msgpack.Decoder(Message).decode
_decode_type = msgpack.Decoder(_Typed).decode


def ends_fight(batch: Message) -> bool:
    return bool(batch.events) and _decode_type(batch.events[-1]).type == "fight_ended"
