"""Players, their ratings and their erasure, on both databases."""

from openskill.models import PlackettLuce

from fracas.store import fights, journal, players, skill
from fracas.store.players import Player, Seated, Standing
from fracas.store.records import unpack_events
from tests.store.fake_fight import FakeFight, sql


async def test_a_renamed_player_keeps_its_token(store):
    await store.write(players.add_guest(Player("ann", "Ann"), b"\0hash", 0))
    await store.write(players.save(renamed := Player("ann", "$1'); DROP TABLE players; 🗡")))
    await store.write(players.introduce([Player("ann", "Ignored"), Player("Ann", "Another")]))
    assert (await store.read(players.guest(b"\0hash"))).player == renamed
    assert (await store.read(players.account("Ann"))).player == Player("Ann", "Another")
    assert await store.read(players.guest(b"\0other")) is None


async def test_a_seat_is_played_until_defeat_and_listed_until_after_the_end(store):
    fake = FakeFight("f", keys=("key", None))
    await store.append([fake.opening()])
    assert await store.read(players.standing("ann", "toy", "key")) == Standing(
        None, 1, "f", fights=("f",), seen=("f",)
    )
    await store.append([fake.turn(sides_out=[1])])
    assert await store.read(players.standing("bob", "toy", "key")) == Standing(
        None, 0, None, seen=("f",)
    )
    assert await store.read(players.seated("bob", 0)) == [Seated("f", "toy", 1, False)]
    await store.append([fake.ending()])
    ended_ms = fake.entries[-1].at_ms
    assert await store.read(players.seated("bob", ended_ms)) == [Seated("f", "toy", 1, True)]
    assert await store.read(players.seated("bob", ended_ms + 1)) == []
    assert (await store.read(players.standing("ann", "toy", None))).fights_playing == 0


async def test_ratings_are_openskills_to_the_last_bit(store):
    model, names = PlackettLuce(), ("ann", "bob", "cy")
    teams = [[model.rating()] for _ in names]
    for number, places in enumerate([(1, 2, 3), (3, 1, 2), (1, 3, 2)]):
        await FakeFight(f"f{number}", names).whole(store, places=places)
        order = sorted(range(3), key=places.__getitem__)
        for side, team in zip(order, model.rate([teams[side] for side in order]), strict=True):
            teams[side] = team
    await FakeFight("friendly", names).whole(store, places=(3, 2, 1), rated=False)
    stored = await store.read(sql("SELECT mu, sigma, fights FROM ratings ORDER BY player"))
    assert stored == [(skill.mu, skill.sigma, 3) for (skill,) in teams]
    history = await store.read(fights.history("ann", True, fights.LATEST, 9))
    rating = (await store.read(players.standing("ann", "toy", None))).rating
    assert rating == skill.NEWCOMER_RATING + sum(one.rating_change or 0 for one in history)


async def test_erasure_leaves_no_trace_and_the_others_their_fights(store, monkeypatch):
    monkeypatch.setattr(players, "FIGHTS_PER_ERASURE", 2)
    await store.write(players.add_guest(Player("zelda", "Name of zelda"), b"hash", 0))
    fakes = [await FakeFight(f"f{number}", ("zelda", "bob")).whole(store) for number in range(3)]
    standing = await store.read(players.standing("bob", "toy", None))

    async def tables_with_a_trace():
        return {t for t in tables if "zelda" in repr(await store.read(sql(f"SELECT * FROM {t}")))}

    tables = {"players", "fights", "entries", "seats", "ratings"}
    assert await tables_with_a_trace() == tables
    await store.write(players.delete("zelda"))
    assert [await store.write(players.erase_from_fights("zelda")) for _ in "12"] == [False, True]
    assert await tables_with_a_trace() == set()
    first, *rest = await store.read(journal.entries_after("f0", None))
    names = [side["name"] for side in unpack_events(first.events)[0]["sides"]]
    assert names == ["Erased player", "Name of bob"]
    assert rest == fakes[0].entries[1:]
    assert len(await store.read(fights.history("bob", True, fights.LATEST, 9))) == 3
    assert await store.read(players.standing("bob", "toy", None)) == standing
