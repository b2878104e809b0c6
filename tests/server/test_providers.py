"""Tokens as identity providers issue them, checked against a key server on loopback."""

import asyncio
import base64
import json
import random
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from hypothesis import given
from hypothesis import strategies as st

from fracas.engine import FracasError
from fracas.net import tokens
from fracas.net.auth import check_access, checked_name, tidied_name
from fracas.net.settings import Access
from fracas.server import serve
from tests.rig.backend import BACKEND_KEY, KEYS, SECRET, all_rows, signed, walkover

ISSUER = "https://accounts.example/"
SMALL = {"port": 0, "db": ":memory:", "modes": "arena"}


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), KeysPage)
        self.url = f"http://127.0.0.1:{self.server_port}/jwks.json"
        self.published, self.private = {}, {}
        self.fetches, self.page = 0, None
        self.answering = threading.Event()
        self.answering.set()

    def publish(self, kid, algorithm="ES256"):
        if algorithm == "RS256":
            key = rsa.generate_private_key(65537, 2048)
        else:
            key = SECRET if algorithm == "HS256" else ec.generate_private_key(ec.SECP256R1())
        public = key if algorithm == "HS256" else key.public_key()
        jwk = jwt.get_algorithm_by_name(algorithm).to_jwk(public, as_dict=True)
        self.published[kid], self.private[kid] = jwk | {"kid": kid}, (key, algorithm)

    def token(self, kid, named=None, **claims):
        claims = {"sub": "ada", "aud": "fracas", "iss": ISSUER, "exp": time.time() + 600} | claims
        return jwt.encode(claims, *self.private[kid], headers={"kid": named or kid})


class KeysPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetches += 1
        self.server.answering.wait(60)
        self.send_response(200)
        self.end_headers()
        keys = {"keys": list(self.server.published.values())}
        self.wfile.write(self.server.page or json.dumps(keys).encode())


@pytest.fixture
def provider():
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, args=[0.01]).start()
        provider.publish("first")
        yield provider
        provider.answering.set()
        provider.shutdown()


@pytest.fixture
async def server(provider, monkeypatch):
    monkeypatch.setattr(tokens, "FETCH_SECONDS", 60)
    async with serve(**SMALL, jwks_url=provider.url, jwt_issuer=ISSUER, guests=False) as server:
        yield server


@pytest.fixture
def hello(server, dial):
    """Signs in, and gives `welcome` or the error's code."""

    async def outcome(token):
        reply = await (await dial(server, silent=True)).ask("hello", token=token)
        return reply.get("code", reply["type"])

    return outcome


async def test_a_token_needs_a_published_key_and_the_issuer(provider, hello):
    provider.publish("rsa", "RS256")
    provider.publish("secret", "HS256")
    assert [await hello(provider.token(kid)) for kid in ("first", "rsa")] == ["welcome"] * 2
    assert provider.fetches == 1
    for token in [
        provider.token("first", iss="https://other.example/"),
        provider.token("first", aud="another game"),
        provider.token("first", named="rsa"),
        provider.token("secret", named="rsa"),
        provider.token("secret"),
        signed("ada", iss=ISSUER),
        "..",
    ]:
        assert await hello(token) == "unauthorized"


async def test_a_new_key_works_at_once_and_a_withdrawn_one_ends(provider, hello, monkeypatch):
    assert await hello(provider.token("first")) == "welcome"
    monkeypatch.setattr(tokens, "KEYS_TTL_SECONDS", -1)
    provider.publish("second")
    assert await hello(provider.token("second")) == "welcome"
    del provider.published["first"]
    assert await hello(provider.token("first")) == "unauthorized"


async def test_unknown_keys_do_not_flood_the_provider(provider, hello, monkeypatch):
    monkeypatch.setattr(tokens, "FETCH_PAUSE_SECONDS", 600)
    for number in range(10):
        assert await hello(provider.token("first", named=f"key-{number}")) == "unauthorized"
    assert await hello(provider.token("first")) == "welcome"
    assert provider.fetches == 1


async def test_an_outage_keeps_the_last_keys(provider, hello, monkeypatch, caplog):
    monkeypatch.setattr(tokens, "FETCH_PAUSE_SECONDS", 0)
    monkeypatch.setattr(tokens, "KEYS_TTL_SECONDS", -1)
    error_page = b"<html>Back soon</html>"
    for page, expected in [(error_page, "unavailable"), (None, "welcome"), (error_page, "welcome")]:
        provider.page = page
        assert await hello(provider.token("first")) == expected
    assert provider.fetches == 3
    assert "cannot fetch --jwks-url" in caplog.text


async def test_a_slow_provider_holds_up_only_those_who_sign_in(provider, server, hello, dial):
    provider.answering.clear()
    waiting = asyncio.gather(*(hello(provider.token("first", sub=sub)) for sub in "abc"))
    while not provider.fetches:
        await asyncio.sleep(0.01)
    assert (await (await dial(server, spectate=True)).ask("ping"))["type"] == "pong"
    provider.answering.set()
    assert await waiting == ["welcome"] * 3
    assert provider.fetches == 1


@pytest.mark.parametrize(
    "key",
    [
        "https://accounts.example/.well-known/jwks.json",
        "HTTPS://Accounts.example/Tenant/Discovery/Keys",
        "accounts.example/.well-known/openid-configuration",
        "/run/secrets/fracas/production/jwtkey",
        "/Users/Ada/Library/Fracas/Production/Key",
        "~/Documents/Fracas/Production/Signing",
        "secrets/fracas/production/signing_key\n",
        "C:\\ProgramData\\Fracas\\Production\\Key",
        "Fracas-production-signing-public.pem",
        "A file whose name gives nothing away",
    ],
)
def test_a_path_or_a_url_is_no_secret(key, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "A file whose name gives nothing away").touch()
    with pytest.raises(FracasError, match=r"path or a URL.*cat FILE.*--jwks-url"):
        check_access(Access(jwt_key=key))


def test_random_secrets_are_not_taken_for_paths():
    dice = random.Random(1)
    secrets = [base64.b64encode(dice.randbytes(32)).decode() for _ in range(1000)]
    assert any(secret.startswith("/") for secret in secrets)
    for secret in (*secrets, dice.randbytes(32).hex()):
        check_access(Access(jwt_key=secret))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"jwks_url": "keys.json"}, "https://"),
        ({"jwks_url": ISSUER, "jwt_key": SECRET}, "not both"),
        ({"jwt_issuer": ISSUER}, "needs --jwks-url"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, cause):
    with pytest.raises(FracasError, match=cause):
        check_access(Access(**settings))


async def test_no_name_locks_a_player_out_and_no_address_is_shown(dial):
    cases = [
        ("\u200fليلى\u200e", None, "ليلى"),
        ("Ada\nLovelace\ud800", None, "Ada Lovelace"),
        ("Augusta Ada King, Countess of Lovelace", None, "Augusta Ada King, Countess of Lo"),
        ("DJ@home", None, "DJ@home"),
        ("", "Asked", "Asked"),
        ("", "", "Player"),
        ({"given": "Ada"}, None, "Player"),
        ("ada@example.com", "Asked", "Asked"),
        ("ada@example.com", "ada@example.com", "Player"),
        ("Ada <ada\u200e@example.com>", None, "Player"),
        ("augusta.ada.king.countess.of.lovelace@example.com", None, "Player"),
    ]
    async with serve(**SMALL, **KEYS) as server:
        for number, (claimed, asked, shown) in enumerate(cases):
            player = await dial(server, token=signed(str(number), name=claimed), name=asked)
            assert player.welcome["name"] == shown
        for stored, shown in [("Ada", "Ada"), ("ada@example.com", "Player")]:
            await dial(server, token=signed("ada"), name=stored)
            back = await dial(server, token=signed("ada", name="ada@example.com"))
            assert back.welcome["name"] == shown


@given(st.text(st.characters() | st.sampled_from(" \u200d\u0301\u202ee"), max_size=40))
def test_a_tidied_name_is_a_valid_one(text):
    if name := tidied_name(text, 8):
        assert checked_name(name, 8) == name


async def test_an_id_of_255_characters_works_wherever_a_player_is_named(dial):
    async with serve(**SMALL, **KEYS) as server:
        one, other = [await dial(server, token=signed(letter * 255)) for letter in "ab"]
        backend = await dial(server, token=BACKEND_KEY)
        fight = await walkover(backend, "k", one, other, rated=True)
        assert [row["fight"] for row in await all_rows(other, "history", player=one.player)] == [
            fight
        ]
        ranked = await all_rows(one, "leaderboard", mode="arena", limit=1)
        assert [row["player"] for row in ranked] == [one.player, other.player]
        assert (await backend.ask("erase", player=one.player))["type"] == "ok"
