"""What clocks and presence promise, judged from outside: by links, crashes and messages."""

import math
from collections import defaultdict

from fracas.actors.fight import timekeeper
from fracas.actors.fight.clocks import RECONNECT_SECONDS
from fracas.actors.fight.presence import ARRIVAL_SECONDS
from fracas.engine.commands import Act
from fracas.store import fights
from fracas.store.sqlite import run

SLACK_SECONDS = 0.05


class ClockPromises:
    def __init__(self, world):
        self._world = world
        # Spans of `[start, end]` in which clocks must stand: a fight's, or with None all.
        self._stops = defaultdict(list)
        self._shown = {}
        self._most_left = {}
        # When all that has happened to a fight's links must have been announced.
        self._steady_at = defaultdict(float)
        self._told_offline = {}

    def note_outage(self, seconds):
        now = self._world.now()
        self._stops[None].append([now, now + seconds])

    def note_crash(self):
        """All the time up to the last stored uptime stays spent."""
        query = "SELECT COALESCE(MAX(at_ms), 0) FROM uptimes"
        saved_at = self._world.database.execute(query).fetchone()[0] / 1000
        for key in self._world.promises._deadlines:
            shown_at, left = self._shown[key]
            self._most_left[key] = max(shown_at + left - saved_at, RECONNECT_SECONDS)

    def note_drop(self, link):
        world = self._world
        for fight in filter(link.plays_in, link.session._subscriptions):
            now = world.now()
            self._steady_at[fight] = max(self._steady_at[fight], now + 0.1)
            if not any(other.plays_in(fight) for other in world.links if other is not link):
                hold = min(4 * world.settings.turn_seconds, timekeeper.MAX_UNATTENDED_SECONDS)
                self._stops[fight].append([now, now + hold])

    def note_arrival(self, link, fight):
        now = self._world.now()
        self._steady_at[fight] = now + ARRIVAL_SECONDS + 1
        self._told_offline[link, fight] = set()
        for stop in self._stops[fight]:
            stop[1] = min(stop[1], now)

    def check_sent(self, link, message):
        match message["type"]:
            case "matched":
                self.note_arrival(link, message["fight"])
            case "presence":
                self._note_presence(link, message)
            case "prompt":
                self._check_prompt(link, message)

    def check_timeouts(self, journals):
        for fight, steps in journals.items():
            for step in steps:
                if isinstance(step.command, Act) and step.command.by == "timeout":
                    self._check_timeout(fight, step.command.prompt, step.at_ms / 1000)

    def _note_presence(self, link, message):
        assert link.plays_in(message["fight"]), "a spectator was told of presence"
        told = self._told_offline[link, message["fight"]]
        (told.discard if message["online"] else told.add)(message["side"])

    def _check_prompt(self, link, prompt):
        world, fight = self._world, prompt["fight"]
        key, left = (fight, prompt["prompt"]), prompt["ms_left"] / 1000
        most = self._most_left.pop(key, math.inf)
        assert left <= most + SLACK_SECONDS, "a restart refilled a clock"
        self._shown[key] = world.now(), left
        steady_at = max(self._steady_at[fight], world.promises._recovered_at + ARRIVAL_SECONDS + 1)
        if world.now() > steady_at and not world.weather.slow_disk:
            online = {each.phone.player for each in world.links if each.plays_in(fight)}
            seats = enumerate(run(world.database, fights.record(fight)).setup.seats)
            offline = {side for side, seat in seats if not seat.bot and seat.player not in online}
            assert self._told_offline[link, fight] == offline, "a player was wrong about presence"

    def _check_timeout(self, fight, prompt, at):
        shown_at, left = self._shown.get((fight, prompt), (at, 0))
        # A hold waits for the commit that is under way.
        held = () if self._world.weather.slow_disk else self._stops[fight]
        ran, since = 0, shown_at
        for start, end in sorted([*self._stops[None], *held, [at, at]]):
            ran += max(0, min(start, at) - since)
            since = max(since, end)
        assert ran >= left - SLACK_SECONDS, "a clock ran while it should have stood"
