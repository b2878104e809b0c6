"""The published schema, and the TypeScript types made from it, say what the server does."""

import json

import pytest
from jsonschema import Draft202012Validator

from fracas.net.wire.codes import JSON
from fracas.net.wire.schema import protocol_schema
from tests.rig import tandem
from tests.rig.manual import ROOT, examples

PUBLISHED = json.loads((ROOT / "docs/protocol.schema.json").read_text(encoding="utf-8"))


def validator(union):
    return Draft202012Validator({"$ref": f"#/$defs/{union}", "$defs": PUBLISHED["$defs"]})


def test_the_schema_has_not_drifted():
    assert protocol_schema() == PUBLISHED, "run `make protocol`"
    Draft202012Validator.check_schema(PUBLISHED)


def test_the_types_have_not_drifted(npm):
    committed = ROOT / "clients/typescript/src/protocol.generated.ts"
    assert npm("run", "types") == committed.read_text(encoding="utf-8"), "run `make protocol`"


def test_the_manuals_requests_fit():
    lines = examples("docs/protocol.md", "text")[0].replace('"$prompt"', "1").splitlines()
    requests = [json.loads(line[2:]) for line in lines if line.startswith(">")]
    assert requests
    for request in requests:
        validator("ClientMessage").validate(request)


@pytest.mark.parametrize(
    "wrong",
    [
        {"mode": "arena"},
        {"type": "queue"},
        {"type": "queue", "mode": ""},
        {"type": "watch", "fight": "f", "after": -1},
        {"type": "ack", "fight": "f", "prompt": "1"},
    ],
)
def test_a_wrong_message_does_not_fit(wrong):
    assert not Draft202012Validator(PUBLISHED).is_valid(wrong)


async def test_every_kind_of_message_from_a_real_server_fits(serve, dial, tmp_path):
    key = "k" * 32
    server = serve(backend_key=key, env=tandem.installed_in(tmp_path))
    ada, bo, backend = [await dial(server, JSON, token=token) for token in (None, None, key)]

    await ada.ask("queue", mode="royale")
    await ada.take("lobby")
    for kind in ("lobbies", "leave", "ping", "modes", "nonsense"):
        await ada.ask(kind)
    await ada.ask("create", mode="arena")
    for player in (ada, bo):
        await player.ask("queue", mode="arena")
    fight = (await ada.take("matched"))["fight"]
    await backend.ask("watch", fight=fight)
    await backend.ask("fights")
    await bo.ask("autopilot", fight=fight, on=True)
    bo.cut()
    await ada.take("presence")
    await ada.answer(await ada.take("prompt"))
    await ada.take("prompt")
    await ada.ask("autopilot", fight=fight, on=True)
    await ada.ending(fight)
    for kind in ("catalog", "export", "watch", "result", "rematch"):
        await ada.ask(kind, fight=fight)
    await ada.ask("emote", fight=fight, emote="gg")
    await ada.ask("history")
    await ada.ask("leaderboard", mode="arena")
    await backend.ask("results")
    await backend.ask("create_tournament", key="k", mode="duel", format="swiss", starts_at_ms=2**42)
    await ada.ask("tournaments")
    await backend.ask("inspect", fight=fight)
    await backend.ask("start_fight", key="cup", mode="arena", players=[{"player": bo.player}])
    await ada.ask("queue", mode="tandem", versus="bots", key="cards")
    cards = (await ada.take("private"))["fight"]
    server.kill()
    returned = await dial(server.start(modes="duel"), JSON, token=ada.token)
    await returned.ask("watch", fight=cards, after=0)
    await returned.take("parked")

    received = [message for wire in (ada, bo, backend, returned) for message in wire.received]
    fits = validator("ServerMessage")
    for message in received:
        fits.validate(message)
    kinds = PUBLISHED["$defs"]["ServerMessage"]["anyOf"]
    definitions = [PUBLISHED["$defs"][kind["$ref"].rpartition("/")[2]] for kind in kinds]
    types = {definition["properties"]["type"]["enum"][0] for definition in definitions}
    assert {message["type"] for message in received} == types
