"""The scene that a feed shows to newcomers."""

from collections.abc import Sequence
from functools import partial

from fracas.actors.feed.subscriber import Snapshot, Subscriber
from fracas.actors.messages import Batch
from fracas.actors.node import Node
from fracas.engine.mode import AnyMode
from fracas.engine.scene import Scene
from fracas.store import fights
from fracas.store.records import unpack_events


class Snapshots:
    """Part of the feed actor. The scene is brought up to date only when someone asks for it."""

    def __init__(self) -> None:
        self.latest: Snapshot | None = None
        self.waiting: list[Subscriber] = []
        self._rules: AnyMode | None = None

    async def find_rules(self, node: Node, fight: str, mode: str) -> None:
        """The fight's own version of its mode or, if that is no longer installed, the newest."""
        if self._rules is None:
            books = node.rulebooks
            record = await node.read_with_retry(partial(fights.record, fight))
            own = books.modes.get((mode, record.setup.rules_version)) if record else None
            newest = books.current.get(mode)
            self._rules = own or (newest.mode if newest else None)

    def lags(self, head: int) -> bool:
        """Whether the scene can be brought closer to that event."""
        return bool(self._rules and self.latest and self.latest.scene.seq < head)

    def fold(self, batches: Sequence[Batch]) -> None:
        """Without the mode, the only scene that can be known is the opening one."""
        if self._rules is None:
            opening = Scene.opening(unpack_events(batches[0].events)[0])
            self.latest = Snapshot(opening, batches[0].at_ms)
            return
        scene = self.latest.scene if self.latest else None
        for batch in batches:
            for event in unpack_events(batch.events):
                scene = scene.after(event, self._rules) if scene else Scene.opening(event)
        assert scene
        self.latest = Snapshot(scene, batches[-1].at_ms)
