"""A game's backend: its keys, its players' tokens, and ways to read what the server stored."""

import sqlite3
import time
from contextlib import closing

import jwt

from tests.rig.wire import first_prompted

SECRET = "a secret that only the studio knows!"
BACKEND_KEY = "the key of the studio's own backend."
KEYS = {"jwt_key": SECRET, "backend_key": BACKEND_KEY}


def signed(sub, key=SECRET, algorithm="HS256", **claims):
    """A claim of None is left out."""
    claims = {"sub": sub, "aud": "fracas", "exp": time.time() + 600} | claims
    return jwt.encode({k: v for k, v in claims.items() if v is not None}, key, algorithm)


def stored(server, sql, *parameters):
    with closing(sqlite3.connect(server.db)) as database, database:
        return database.execute(sql, parameters).fetchall()


def tables_holding(server, text):
    names = [
        name for (name,) in stored(server, "SELECT name FROM sqlite_master WHERE type='table'")
    ]
    return {name for name in names if text in repr(stored(server, f"SELECT * FROM {name}"))}


async def all_rows(wire, kind, **fields):
    """Every page of a list."""
    rows, cursor = [], None
    while True:
        page = await wire.ask(kind, cursor=cursor, **fields)
        rows += page["rows"]
        if (cursor := page["next"]) is None:
            return rows


async def start(backend, key, *wires, mode="arena", **fields):
    players = [{"player": wire.player} for wire in wires]
    started = await backend.ask("start_fight", key=key, mode=mode, players=players, **fields)
    assert started["type"] == "started", started
    return started["fight"]


async def until_acted(fight, player, rival):
    """Play a fight on until a player has acted."""
    acted = None
    while acted is not player:
        acted, prompt, _ = await first_prompted([player, rival], fight=fight)
        await acted.answer(prompt)


async def walkover(backend, key, winner, loser, **fields):
    """A finished fight. If it is rated, the winner has acted, and so is paid."""
    fight = await start(backend, key, winner, loser, **fields)
    if fields.get("rated"):
        await until_acted(fight, winner, loser)
    assert (await loser.ask("forfeit", fight=fight))["type"] == "ok"
    return fight
