"""A client that follows the manual's steps for coming back, and otherwise does as it likes."""

import itertools


class Phone:
    """It plays `fights_wanted` fights or, wanting none, is a spectator."""

    def __init__(self, world, fights_wanted):
        self.link = None
        self.player = None
        self.gone = False
        # For each fight: the event number that it began after, and the events since.
        self.seen = {}
        self.snapshots = []
        self.prompted = set()
        self.private_views = []
        self.spectator = fights_wanted == 0
        self._world = world
        self._random = world.random
        self._fights_wanted = fights_wanted
        self._token = None
        self._welcomed = False
        self._ids = itertools.count(1)
        self._asked = {}
        self._unacknowledged = {}
        self._following = set()
        self._ended = set()
        self._ticket = None

    @property
    def satisfied(self):
        return self.gone or (
            len(self.seen) >= self._fights_wanted and self._ended >= set(self.seen)
        )

    def dial(self):
        if self.gone or self.link:
            return
        self.link = self._world.connect(self)
        if self.link is None:
            self._world.soon(1, self.dial)
            return
        self._welcomed = False
        self._asked.clear()
        self._following.clear()
        self._ask(type="hello", token=self._token, spectate=self.spectator)

    def lose_link(self, away_seconds=1):
        self.link = None
        self._world.soon(away_seconds, self.dial)

    def drop(self, server_notices_after, away_seconds):
        if self.link:
            self._world.soon(server_notices_after, self.link.sever)
            self.lose_link(away_seconds)

    def hear(self, message):
        request = self._asked.pop(message.get("re"), None)
        if handler := getattr(self, f"_on_{message['type']}", None):
            handler(message, request)

    def meddle(self):
        """Do something in a fight that is not answering a prompt."""
        if not self.link or not (fights := sorted(self._following - self._ended)):
            return
        fight, roll = self._random.choice(fights), self._random.random()
        first, events = self.seen[fight]
        if self.spectator or not events:
            return
        if roll < 0.1:
            self._ask(type="forfeit", fight=fight)
        elif roll < 0.5:
            self._ask(type="autopilot", fight=fight, on=self._random.random() < 0.5)
        else:
            fighter = self._random.choice(events[0]["state"]["fighters"])["id"]
            action = self._random.choice([None, {"type": "junk"}, *self._world.actions_seen[-5:]])
            self._ask(
                type="order", fight=fight, fighter=fighter, action=action, after=first + len(events)
            )

    def _ask(self, **request):
        if self.link and (self._welcomed or request["type"] == "hello"):
            request["id"] = next(self._ids)
            self._asked[request["id"]] = request
            self.link.request(request)

    def _again_soon(self, action):
        link = self.link
        self._world.soon(1, lambda: self.link is link and action())

    def _on_error(self, error, request):
        self._world.promises.check_error(error, request)
        if error["code"] in ("unavailable", "rate_limited"):
            self._again_soon(lambda: self._ask(**request))
        elif request["type"] == "act":
            self._unacknowledged.pop((request["fight"], request["prompt"]), None)

    def _on_welcome(self, welcome, request):
        self.player, self._token = welcome["player"], welcome["token"]
        self._welcomed = True
        for seat in welcome["fights"]:
            self._take_seat(seat["fight"])
        for fight in self.seen:
            if fight not in self._ended:
                if self._world.mishap(0.3):  # It had not yet saved its last event.
                    del self.seen[fight][1][-1:]
                self._resume(fight)
        for act in self._unacknowledged.values():
            self._ask(**act)
        if self.spectator:
            self._ask(type="fights")
        elif self._ticket:
            self._ask(**self._ticket)
        else:
            self._queue()

    def _take_seat(self, fight):
        if fight not in self.seen:
            self.seen[fight] = (0, [])
            self._ticket = None

    def _resume(self, fight):
        first, events = self.seen[fight]
        if not any(r["type"] == "watch" and r["fight"] == fight for r in self._asked.values()):
            self._ask(type="watch", fight=fight, after=first + len(events))

    def _queue(self, eager=False):
        if len(self.seen) < self._fights_wanted and (eager or self._ended >= set(self.seen)):
            versus = "bots" if self._random.random() < 0.2 else "players"
            key = f"key-{next(self._ids)}"
            self._ticket = {"type": "queue", "mode": self._world.mode, "versus": versus, "key": key}
            if self._world.book.mode.team_size > 1 and self._world.mishap(0.6):
                self._ticket |= {"versus": "players", "party": "owl", "key": f"party-{key}"}
                self._world.loop.call_later(8, self._give_up, self._ticket)
            self._ask(**self._ticket)

    def _play_again(self, fight):
        if self._ticket or len(self.seen) >= self._fights_wanted or not self._world.mishap(0.5):
            self._queue()
            return
        self._ticket = {"type": "rematch", "fight": fight}
        self._world.loop.call_later(8, self._give_up, self._ticket)
        self._ask(**self._ticket)

    def _give_up(self, ticket):
        if self._ticket is ticket:
            self._queue(eager=True)

    def _on_private(self, private, request):
        self.private_views.append(private)

    def _on_queued(self, queued, request):
        if (fight := queued.get("fight")) and fight not in self.seen:
            self._take_seat(fight)
            self._resume(fight)

    def _on_matched(self, matched, request):
        fight = matched["fight"]
        self._take_seat(fight)
        if not any(r["type"] == "watch" and r["fight"] == fight for r in self._asked.values()):
            self._following.add(fight)
        if self._world.mishap(0.3):
            self._queue(eager=True)

    def _on_fights(self, listing, request):
        unseen = [row["fight"] for row in listing["rows"] if row["fight"] not in self.seen]
        if unseen and len(self.seen) < 2:
            self._ask(type="watch", fight=unseen[0], after=self._random.choice([None, 0, 1]))
        elif not self.seen and not self._world.calm:
            self._again_soon(lambda: self._ask(type="fights"))

    def _on_snapshot(self, snapshot, request):
        self.snapshots.append(snapshot)
        self.seen[snapshot["fight"]] = (snapshot["seq"], [])
        self._following.add(snapshot["fight"])
        if snapshot.get("result"):
            self._ended.add(snapshot["fight"])

    def _on_ok(self, ok, request):
        if request["type"] == "watch":
            self.seen.setdefault(request["fight"], (request["after"], []))
            self._following.add(request["fight"])
        elif request["type"] == "rematch":
            self._on_queued(ok, request)

    def _on_events(self, message, request):
        fight = message["fight"]
        if fight not in self._following:
            return
        first, events = self.seen[fight]
        assert message["seq"] == first + len(events) + 1, "an event was skipped or repeated"
        events += message["events"]
        if events[-1]["type"] == "fight_ended":
            self._ended.add(fight)
            self._play_again(fight)

    def _on_prompt(self, prompt, request):
        if prompt["fight"] not in self._following:
            return
        first, events = self.seen[prompt["fight"]]
        assert prompt["seq"] <= first + len(events), "a prompt overtook its events"
        if self._world.mode == "tandem":
            self.private_views.append(self._hand_at(prompt))
        self.prompted.add((prompt["fight"], prompt["fighter"], prompt["prompt"], self._world.now()))
        self._world.soon(self.most_thinking_seconds(prompt), lambda: self._act(prompt))

    def _hand_at(self, prompt):
        """The latest hand, which must still be right when the prompt comes."""
        views = [view for view in self.private_views if view["fight"] == prompt["fight"]]
        assert views, "a prompt came before its hand"
        return views[-1] | {"seq": max(prompt["seq"], views[-1]["seq"])}

    def most_thinking_seconds(self, prompt):
        dawdles = self._world.mishap(self._world.weather.dawdling)
        return self._world.settings.turn_seconds * 2 if dawdles else 0.3

    def _act(self, prompt):
        key = (prompt["fight"], prompt["prompt"])
        action = self._random.choice(prompt["legal"])
        self._world.actions_seen.append(action)
        act = {"type": "act", "fight": key[0], "prompt": key[1], "action": action}
        if self._world.mishap(0.002):  # A sore loser tries to stop the clock, and walks away.
            order = {
                "fighter": prompt["fighter"],
                "action": {"type": "junk"},
                "after": prompt["seq"],
            }
            self._ask(type="order", fight=key[0], **order)
            self.gone = True
            self._world.soon(1, lambda: self.drop(server_notices_after=10, away_seconds=0))
            return
        if self._world.mishap(0.03):
            self._ask(**act | {"action": {"type": "junk"}})
        act = self._unacknowledged.setdefault(key, act)
        for _ in range(2 if self._world.mishap(0.1) else 1):
            self._ask(**act)

    def _on_ack(self, ack, request):
        self._unacknowledged.pop((ack["fight"], ack["prompt"]), None)
