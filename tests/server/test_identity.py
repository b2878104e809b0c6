"""Guests, the studio's tokens, and names."""

import asyncio
import base64
import hmac
import time

import pytest
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from hypothesis import given
from hypothesis import strategies as st

from fracas.clients import Disconnected, ServerError, connect
from fracas.engine import FracasError
from fracas.net.auth import check_access, checked_name
from fracas.net.errors import RequestError
from fracas.net.settings import Access
from tests.rig.backend import BACKEND_KEY, KEYS, SECRET, signed, stored, tables_holding, walkover
from tests.rig.wire import JSON

NAMES = [
    "Zoë",
    "Ярослава",
    "李小龍",
    "ليلى",
    "گل\u200cبرگ",
    "श्री\u200dराम",
    "น้ำฝน",
    "한글",
    "👩\u200d🚀",
    "<b>'; DROP TABLE players; --",
]


def public_pem(key):
    kind = pem.PublicFormat.SubjectPublicKeyInfo
    return key.public_key().public_bytes(pem.Encoding.PEM, kind).decode()


async def test_a_guests_token_is_stored_hashed_and_survives_a_restart(server, dial):
    guests = [await dial(server, JSON, name=name) for name in NAMES]
    assert len({guest.token for guest in guests}) == len(NAMES)
    server.kill()
    for file in server.db.parent.iterdir():
        assert guests[0].token.encode() not in file.read_bytes()
    server.start()
    for guest, name in zip(guests, NAMES, strict=True):
        back = await dial(server, token=guest.token)
        assert (back.player, back.welcome["name"]) == (guest.player, name)
    stranger = await dial(server, silent=True)
    assert await stranger.refusal("hello", token=guests[0].token[:-1]) == "unauthorized"
    assert await stranger.refusal("hello", name="Ada\x1b[2J") == "bad_message"

    server.kill()
    server.start(guests=False, **KEYS)
    stranger = await dial(server, silent=True)
    assert await stranger.refusal("hello") == "unauthorized"
    assert await stranger.refusal("hello", token=guests[0].token) == "unauthorized"
    assert (await dial(server, spectate=True)).player is None
    promoted = await dial(server, token=signed(guests[0].player))
    assert promoted.welcome["name"] == NAMES[0]


async def test_a_guest_who_never_played_is_forgotten_after_30_days_away(serve, dial):
    server = serve(**KEYS)
    idle, returning, veteran, rated, rival = [await dial(server) for _ in range(5)]
    backend = await dial(server, token=BACKEND_KEY)
    await dial(server, token=signed("ada"))
    await walkover(backend, "kept", veteran, rival)
    expired = await walkover(backend, "expired", rated, rival, rated=True)

    def go_back(days):
        stored(server, "UPDATE players SET seen_ms = seen_ms - ?", days * 86_400_000)

    go_back(20)
    await dial(server, token=returning.token)
    server.kill()
    go_back(11)
    stored(server, "DELETE FROM seats WHERE fight = ?", expired)
    crowd = (
        "WITH n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 250) SELECT i, '', 0 FROM n"
    )
    stored(server, f"INSERT INTO players (id, name, seen_ms) {crowd}")
    server.start()
    while len(stored(server, "SELECT id FROM players WHERE seen_ms IS NOT NULL")) > 1:
        await asyncio.sleep(0.02)

    kept = {wire.player for wire in (returning, veteran, rival, rated)} | {"ada"}
    assert {player for (player,) in stored(server, "SELECT id FROM players")} == kept
    assert (await dial(server, token=veteran.token)).player == veteran.player
    stranger = await dial(server, silent=True)
    assert await stranger.refusal("hello", token=idle.token) == "unauthorized"


async def test_a_studios_token_is_checked_in_full(serve, dial):
    server = serve(**KEYS)
    stranger = await dial(server, silent=True)
    header, _, signature = signed("ada").split(".")
    for token in [
        signed("ada", key="another secret, of a good length too"),
        signed("ada", key=None, algorithm="none"),
        signed("ada", key=SECRET * 2, algorithm="HS512"),
        f"{header}.{signed('eve').split('.')[1]}.{signature}",
        signed("ada", exp=time.time() - 60),
        signed("ada", exp=None),
        signed("ada", exp=float("inf")),
        signed("ada", exp=[]),
        signed("ada", nbf=time.time() + 600),
        signed("ada", aud="another game"),
        signed("ada", aud=None),
        signed(None),
        signed(""),
        signed(17),
        signed("a\x00"),
        signed("\ud800"),
        signed("a" * 256),
        signed("ada", level="high"),
        signed("ada", owns="everything"),
        "..",
        "é.é.é",
    ]:
        assert await stranger.refusal("hello", token=token) == "unauthorized", token
    assert stored(server, "SELECT * FROM players") == []

    token = signed("ada", name="Ada", aud=["shop", "fracas"])
    ada = await dial(server, token=token, name="Impostor")
    assert (ada.player, ada.welcome["name"]) == ("ada", "Ada")
    assert not tables_holding(server, token)


@pytest.mark.parametrize("algorithm", ["RS256", "ES256"])
async def test_a_public_key_checks_tokens_and_cannot_sign_them(serve, dial, algorithm):
    if algorithm == "RS256":
        key = rsa.generate_private_key(65537, 2048)
    else:
        key = ec.generate_private_key(ec.SECP256R1())
    server = serve(env={"FRACAS_JWT_KEY": public_pem(key)}, jwt_algorithm=algorithm)
    assert (await dial(server, token=signed("ada", key, algorithm))).player == "ada"
    unsigned = signed("ada").rpartition(".")[0]
    mac = hmac.digest(public_pem(key).encode(), unsigned.encode(), "sha256")
    confused = f"{unsigned}.{base64.urlsafe_b64encode(mac).decode().rstrip('=')}"
    stranger = await dial(server, silent=True)
    assert await stranger.refusal("hello", token=confused) == "unauthorized"


def test_a_key_that_keeps_nobody_out_is_refused_at_the_start():
    key = ec.generate_private_key(ec.SECP256R1())
    private = key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    for settings, cause in [
        ({"jwt_key": "short"}, "too short"),
        ({"jwt_key": ""}, "JWT key"),
        ({"jwt_key": "", "jwt_algorithm": "none"}, "unknown JWT algorithm"),
        ({"jwt_key": SECRET, "jwt_algorithm": "hs256"}, "did you mean 'HS256'"),
        ({"jwt_key": SECRET, "jwt_algorithm": "RS256"}, "does not suit"),
        ({"jwt_key": public_pem(key)}, "does not suit HS256"),
        ({"jwt_key": public_pem(key), "jwt_algorithm": "RS256"}, "does not suit"),
        ({"jwt_key": public_pem(key), "jwt_algorithm": "ES384"}, "does not suit"),
        ({"jwt_key": private.decode(), "jwt_algorithm": "ES256"}, "private key"),
        ({"backend_key": "short"}, "32 characters"),
        ({"guests": False}, "nobody could play"),
    ]:
        with pytest.raises(FracasError, match=cause):
            check_access(Access(**settings))


async def test_a_player_fields_only_what_it_owns(serve_here, dial):
    server = await serve_here(**KEYS)
    catalog = (await (await dial(server)).ask("catalog", mode="arena"))["catalog"]
    *mine, other = [hero["name"] for hero in catalog["heroes"][:4]]
    code = (await (await dial(server)).ask("create", mode="arena"))["code"]
    for owns in (mine, {"arena": mine}):
        ada = await dial(server, token=signed("ada", owns=owns))
        for kind in ("queue", "create", "join"):
            team = [*mine[:2], other.upper()]
            reply = await ada.ask(kind, mode="arena", code=code, loadout=team)
            assert (reply["code"], reply["message"]) == ("bad_loadout", f"you do not own {other}")
        assert (await ada.ask("queue", mode="arena", loadout=mine))["type"] == "queued"
    for owns in ([], {"duel": mine}):
        ada = await dial(server, token=signed("ada", owns=owns))
        assert await ada.refusal("queue", mode="arena") == "bad_loadout"


async def test_a_spectating_token_reads_its_own_history_and_no_more(serve, dial):
    server = serve(**KEYS)
    ada, bo = await dial(server), await dial(server, token=signed("bo"))
    backend = await dial(server, token=KEYS["backend_key"])
    fight = await walkover(backend, "k", ada, bo, private=True)
    for player in (ada, bo):
        reader = await dial(server, token=player.token, spectate=True, name="Renamed")
        assert [row["fight"] for row in (await reader.ask("history"))["rows"]] == [fight]
        assert await reader.refusal("queue", mode="arena") == "unauthorized"
        assert (await player.ask("ping"))["type"] == "pong"
    assert not tables_holding(server, "Renamed")
    reader = await dial(server, token=KEYS["backend_key"], spectate=True)
    assert await reader.refusal("erase", player="bo") == "unauthorized"
    assert await reader.refusal("history") == "unauthorized"


async def test_the_sdk_asks_for_a_fresh_token_each_time_it_signs_in(serve):
    server = serve(**KEYS)
    secrets = [SECRET, None, SECRET[::-1]]

    async def fresh():
        if secret := secrets.pop(0):
            return signed("ada", secret)
        raise ConnectionError("the studio's own service is away too")

    async with connect(server.url, token=fresh) as client:
        server.kill()
        server.start(jwt_key=SECRET[::-1])
        assert await client.modes()
        assert (client.welcome.player, secrets) == ("ada", [])
    for source, error in [(lambda: None, Disconnected), (lambda: signed("ada"), ServerError)]:
        with pytest.raises(error):
            async with connect(server.url, token=source):
                pass


@pytest.mark.parametrize(
    "name",
    [
        "",
        "  ",
        "a\x00",
        "a\tb",
        "a\x85",
        "\u202eadA",
        "a\u2028",
        "\u200d",
        "\u3164",
        "\ufe0f",
        "a" * 33,
    ],
)
def test_names_that_are_refused(name):
    with pytest.raises(RequestError):
        checked_name(name, 32)


@given(st.text(st.characters(categories=["L", "N", "P", "Zs"]), max_size=8))
def test_a_name_in_any_script_is_kept_in_one_spelling(letters):
    name = checked_name(f" e\u0301{letters}", 32)
    assert name.startswith("é")
    assert checked_name(name, 32) == name
