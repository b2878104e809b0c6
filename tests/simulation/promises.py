"""What must hold, whatever goes wrong. Messages are checked at the instant they leave."""

import asyncio
from collections import Counter

import msgpack

from fracas.engine.commands import Act, Forfeit
from fracas.engine.fight import Fight
from fracas.engine.scene import Scene
from fracas.net.wire.codes import Close
from fracas.store import fights, journal
from fracas.store.replay import FORMAT, VERSION, Header, Step, first_mismatch
from fracas.store.sqlite import run
from tests.store.fake_fight import whole_journal

EXPECTED_ERRORS = {
    "act": {"stale", "illegal"},
    "order": {"stale", "not_yours"},
    "autopilot": {"stale"},
    "rematch": {"full"},
}


class Promises:
    def __init__(self, world):
        self._world = world
        self._sql = world.database.execute
        self.may_be_aborted = set()
        self._acknowledged = []
        self._deadlines = {}
        self._recovered_at = 0

    def clocks_may_restart(self):
        self._deadlines.clear()
        self._recovered_at = self._world.now()

    def note_drop(self, watched):
        """The clocks of a fight stop when its last player drops."""
        for fight in watched:
            if not any(link.plays_in(fight) for link in self._world.links):
                self._deadlines = {k: at for k, at in self._deadlines.items() if k[0] != fight}

    def check_sent(self, link, message):
        self._world.trace.update(msgpack.packb([self._world.now(), message]))
        if "re" in message:
            assert message["re"] in link.unanswered, "a request got a second reply"
            request = link.unanswered.pop(message["re"])
        match message["type"]:
            case "ack":
                self._check_ack(request)
            case "events":
                self._check_events(link, message)
            case "matched":
                self._check_rivals(message["fight"])
            case "prompt":
                self._check_deadline(message)

    def check_closed(self, link, code):
        assert code in (Close.REPLACED, Close.RESTARTING), code

    def check_error(self, error, request):
        expected = {"unavailable", "rate_limited"} | EXPECTED_ERRORS.get(request["type"], set())
        if "party" in request:
            expected.add("full")
        assert error["code"] in expected, (error, request)
        if request["type"] == "act" and error["code"] == "stale":
            repeat = request["fight"], request["prompt"], request["action"]
            assert repeat not in self._acknowledged, "a repeated action was not acknowledged again"

    def _check_ack(self, act):
        stored = run(self._world.database, journal.answer_to(act["fight"], act["prompt"]))
        assert stored, "an action was acknowledged before it was on disk"
        self._acknowledged.append((act["fight"], act["prompt"], act["action"]))

    def _check_rivals(self, fight):
        record = run(self._world.database, fights.record(fight))
        if not record.setup.rated:
            return
        teams_by_fight = {}
        for other, side in self._sql(
            "SELECT other.fight, own.side FROM seats own JOIN seats other USING (player)"
            " JOIN fights ON id = other.fight WHERE own.fight = ? AND other.fight != own.fight"
            " AND other.playing AND started_ms < ?",
            (fight, record.started_ms),
        ).fetchall():
            teams_by_fight.setdefault(other, set()).add(side // record.setup.team_size)
        assert all(len(teams) == 1 for teams in teams_by_fight.values()), "rivals were paired twice"

    def _check_events(self, link, message):
        last = message["seq"] + len(message["events"]) - 1
        found = run(self._world.database, journal.events_after(message["fight"], last - 1, limit=1))
        assert [entry.head for entry in found] == [last], "an event was shown before it was on disk"
        if link.phone.spectator and found[0].number > 0:
            age_ms = self._world.now() * 1000 - found[0].at_ms
            assert age_ms >= self._world.settings.spectator_delay_seconds * 1000 - 2, (
                "a spectator saw too soon"
            )

    def _check_deadline(self, prompt):
        world = self._world
        key = (prompt["fight"], prompt["prompt"])
        if prompt["ms_left"] > world.settings.pace_ms and world.now() > self._recovered_at:
            deadline = world.now() * 1000 + prompt["ms_left"]
            first = self._deadlines.setdefault(key, deadline)
            assert abs(deadline - first) < 2, "a deadline moved"

    def check_the_end(self):
        world = self._world
        assert not run(world.database, fights.unfinished()), "a fight never ended"
        assert all(phone.satisfied for phone in world.phones), "a client never got its fights"
        records = run(world.database, fights.results(0, 1000))
        journals = {record.fight: self._checked_journal(record) for record in records}
        for fight, prompt, action in self._acknowledged:
            answers = [
                (step.command.action, step.command.by)
                for step in journals[fight]
                if isinstance(step.command, Act) and step.command.prompt == prompt
            ]
            assert answers == [(action, "player")], "an acknowledged action was lost or doubled"
            assert run(world.database, journal.answer_to(fight, prompt)), "a repeat has no answer"
        for phone in world.phones:
            self._check_what_was_seen(phone, journals)
        if world.book.mode.team_size > 1:
            for record in records:
                self._check_teams(record, journals[record.fight])
        standing = [r for r in records if r.result["reason"] != "aborted" and not r.voided]
        rated = Counter(seat.player for r in standing if r.setup.rated for seat in r.setup.seats)
        counted = dict(self._sql("SELECT player, fights FROM ratings"))
        assert counted == rated, "a result was not counted exactly once"
        self._check_ratings([record for record in records if record.setup.rated], journals)
        twice = "SELECT 1 FROM seats GROUP BY player, queue_key HAVING COUNT(queue_key) > 1"
        assert not self._sql(twice).fetchall(), "one queue key led to two fights"
        return journals

    def _check_ratings(self, records, journals):
        totals, paid = Counter(), Counter()
        for record in records:
            seats, result = record.setup.seats, record.result
            commands = [step.command for step in journals[record.fight]]
            forfeited = {each.side for each in commands if isinstance(each, Forfeit)}
            for side, rated in record.ratings.items():
                totals[seats[side].player] += rated.change
                assert side not in forfeited or rated.change < 0, "a forfeit cost nothing"
                assert side not in result["absent"] or rated.change <= 0, "absence paid"
                if len(seats) == 2 and 1 - side in result["absent"] and side not in forfeited:
                    assert rated.change >= 0, "a rating was lost to an absent rival"
                if len(seats) == 2 and 1 - side in forfeited:
                    paid[seats[side].player, seats[1 - side].player] += rated.change > 0
        assert max(paid.values(), default=0) <= 1, "a rival's forfeits paid twice in a day"
        stored = dict(self._sql("SELECT player, rating - 1000 FROM ratings"))
        assert stored == dict(totals), "a rating is not the sum of its changes"

    def _check_teams(self, record, steps):
        book, setup = self._world.book, record.setup
        keys = self._sql("SELECT side, queue_key FROM seats WHERE fight = ?", (record.fight,))
        parties = Counter(side // 2 for side, key in keys if key.startswith("party"))
        assert set(parties.values()) <= {2}, "a party was split"
        stayed = set(range(4)) - {s.command.side for s in steps if isinstance(s.command, Forfeit)}
        winners = set(record.result["winners"])
        assert winners in (set(), {0, 1} & stayed, {2, 3} & stayed), "a team's win was split"
        fight, views = Fight(book.mode, book.content, setup), {}
        for step in steps:
            fight.play(step.command)
            views[fight.head] = [fight.game.private(side) for side in range(4)]
        for phone in self._world.phones:
            side = setup.side_of(phone.player)
            for private in (each for each in phone.private_views if each["fight"] == record.fight):
                assert side is not None, "a spectator saw a hand"
                assert private["view"] == views[private["seq"]][side], "a hand was not the player's"

    def _checked_journal(self, record):
        book = self._world.book
        entries = run(self._world.database, whole_journal(record.fight))
        assert [entry.number for entry in entries] == list(range(len(entries)))
        assert entries[-1].final, "a fight lost its end"
        assert record.result["reason"] != "aborted" or record.fight in self.may_be_aborted
        steps = list(map(Step.of, entries))
        header = Header(
            FORMAT, VERSION, record.fight, record.setup, msgpack.unpackb(book.packed.body)
        )
        assert first_mismatch(book.mode, header, steps) is None, "a fight does not replay"
        for step in steps:
            if isinstance(step.command, Act) and step.command.by == "timeout":
                self._check_timeout(record, step)
        return steps

    def _check_timeout(self, record, step):
        world, at = self._world, step.at_ms / 1000
        boot = max(boot for boot in world.boots if boot <= at + 0.001)
        shortest = getattr(world.book.content, "block_seconds", world.settings.turn_seconds)
        assert at - boot >= shortest - 0.002, "downtime was charged to a player"
        present = {phone.player for phone in world.phones if not phone.gone}
        everyone_stayed = all(seat.bot or seat.player in present for seat in record.setup.seats)
        if everyone_stayed and at > world.settled_at:
            # A turn of many actions can outlast the clock, however promptly each is answered.
            actions = {
                prompt
                for phone in world.phones
                for fight, fighter, prompt, heard_at in phone.prompted
                if (fight, fighter) == (record.fight, step.command.fighter)
                and at - world.settings.turn_seconds <= heard_at <= at
            }
            assert len(actions) > 3, "a player was never prompted"

    def _check_what_was_seen(self, phone, journals):
        events = {f: [e for step in journals[f] for e in step.events] for f in phone.seen}
        for fight, (first, seen) in phone.seen.items():
            assert seen == events[fight][first : first + len(seen)], "a shown event changed"
        for snapshot in phone.snapshots:
            first, *rest = events[snapshot["fight"]][: snapshot["seq"]]
            scene = Scene.opening(first)
            for event in rest:
                scene = scene.after(event, self._world.book.mode)
            assert snapshot["state"] == scene.state, "a snapshot is not its events' fold"

    async def check_packed(self):
        unpacked = "SELECT 1 FROM entries JOIN fights ON id = fight WHERE finish_no > 0 LIMIT 1"
        for _ in range(100):
            if not self._sql(unpacked).fetchall():
                return
            await asyncio.sleep(1)
        raise AssertionError("a finished fight was never packed")

    def check_no_ghosts(self):
        gateway = self._world.gateway
        runtime = gateway.services.node.runtime
        alive = sorted(type(actor).__name__ for actor in runtime.actors)
        assert alive == ["Matchmaker"], alive
        assert not gateway.services.local_registry.players
        assert not gateway.services.local_registry.fights
        assert runtime.metrics.registry.get_sample_value("fracas_tickets") == 0
