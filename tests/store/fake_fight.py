"""Made-up fights for the store, which knows no rules."""

from fracas.engine.commands import Act, Seat, Setup, Start
from fracas.store import journal, leases
from fracas.store.databases import open_store
from fracas.store.records import Append, Entry, NewFight


async def take_lease(store, seconds=600):
    joining = leases.join(store.node, False, ["toy:1"], seconds)
    assert await store.coordinate(joining, atomic=True)


def sql(text, *parameters):
    rows = yield text, parameters
    return [tuple(row) for row in rows]


def whole_journal(fight):
    entries = []
    while page := (yield from journal.entries_after(fight, entries[-1] if entries else None)):
        entries += page
    return entries


async def journals(db):
    """Every fight's entries, packed or not."""
    async with open_store(str(db), to_read=True) as store:
        stored = await store.read(sql("SELECT id FROM fights"))
        return {fight: await store.read(whole_journal(fight)) for (fight,) in stored}


class FakeFight:
    """Each method gives one fight's next append."""

    def __init__(
        self, fight, players=("ann", "bob"), mode="toy", version=1, at_ms=1000, **new_fight
    ):
        seats = tuple(Seat(player, f"Name of {player}", {}) for player in players)
        self.fight = fight
        self.setup = Setup(mode, version, f"seed of {fight}", seats, rated=True)
        self.new_fight = NewFight(fight, self.setup, "digest", **new_fight)
        self.entries = []
        self._at_ms = at_ms

    def opening(self):
        started = {"type": "fight_started", "sides": self.setup.sides()}
        return self._next(Start(), [started], new_fight=self.new_fight)

    def turn(self, events=1, action="hit", prompt=None, **more):
        act = Act(prompt or len(self.entries), "0", action, "player")
        return self._next(act, [{"type": action}] * events, **more)

    def ending(self, places=(1, 2), rated=True, **sides):
        result = {"type": "fight_ended", "places": list(places), "rated": rated} | sides
        return self._next(Act(len(self.entries), "0", "win", "player"), [result], result=result)

    async def whole(self, store, **ending):
        for append in self.opening(), self.turn(), self.ending(**ending):
            assert not await store.append([append])
        return self

    def _next(self, command, events, at_ms=None, **more):
        last = self.entries[-1] if self.entries else None
        at_ms = at_ms or self._at_ms + len(self.entries)
        self.entries.append(Entry.after(last, at_ms, command, events, 0))
        return Append(self.fight, self.entries[-1], **more)
