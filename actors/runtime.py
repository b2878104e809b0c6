"""Actors on one run queue.

An actor is a mailbox and a synchronous handler, so nothing happens between its checking something
and acting on it. Each message gives its actor a place in the run queue, which one callback of the
asyncio loop drains, so all messages arrive in the order sent. Slow work runs as a task, and returns
as a message.

A message from a timer or a task causes others, and the runtime delivers them all before it takes
the next such message or yields to the loop. Sockets are flushed only then, so all that one turn
sends to a socket leaves in one write.
"""

import asyncio
import time
import weakref
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from typing import Any, ClassVar, Generic, ParamSpec, TypeAlias, TypeVar

from mypy_extensions import mypyc_attr

from fracas.actors import log
from fracas.actors.metrics import Metrics

M = TypeVar("M")
P = ParamSpec("P")
Delivery: TypeAlias = tuple["Actor[Any]", Any]

SLICE_SECONDS = 0.005
BATCH_SIZE = 32
RESTART_SECONDS = 0.25


class Runtime:
    """Monotonic time is the loop's. `wall_clock` only stamps the journal."""

    def __init__(self, wall_clock: Callable[[], float] = time.time) -> None:
        self.loop = asyncio.get_running_loop()
        self.now = self.loop.time
        self.metrics = Metrics()
        # Not a set, whose order would keep a seeded simulation from repeating itself.
        self.actors: dict[Actor[Any], None] = {}
        self.ready: deque[Actor[Any]] = deque()
        self.tasks: set[asyncio.Task[None]] = set()
        self.awake = False
        self._wall_clock = wall_clock
        self._later: deque[Iterable[Delivery]] = deque()
        self._flushes: list[Callable[[], None]] = []
        self.metrics.actors.set_function(lambda: len(self.actors))
        self.metrics.mailbox_depth.set_function(
            lambda: max((len(actor.mailbox) for actor in self.actors), default=0)
        )

    def unix_ms(self) -> int:
        return int(self._wall_clock() * 1000)

    def wake(self) -> None:
        if not self.awake:
            self.awake = True
            self.loop.call_soon(self._drain)

    def tell_later(self, actor: "Actor[M]", message: M) -> None:
        """Deliver a message once the run queue is empty, and there is time in this slice."""
        self._later.append(((actor, message),))
        self.wake()

    def tell_all_later(self, deliveries: Sequence[Delivery]) -> None:
        """Deliver these in batches: running one handler many times in a row is faster."""
        starts = range(0, len(deliveries), BATCH_SIZE)
        self._later += (deliveries[start : start + BATCH_SIZE] for start in starts)
        self.wake()

    def when_settled(self, flush: Callable[[], None]) -> None:
        """Call `flush` once, when no actor is ready."""
        self._flushes.append(flush)
        if not self.awake:
            self.wake()

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run a task until it ends or the runtime stops."""
        task = self.loop.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def supervise(
        self, task: Callable[P, Awaitable[None]], *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Task[None]:
        """Run an endless loop, and start it again if it raises."""

        async def run() -> None:
            while True:
                try:
                    return await task(*args, **kwargs)
                except Exception as error:
                    self._report(error)
                await asyncio.sleep(RESTART_SECONDS)

        return self.start(run())

    def stop(self) -> None:
        for actor in list(self.actors):
            actor.stop()
        for task in self.tasks:
            task.cancel()

    def _forget(self, task: asyncio.Task[None]) -> None:
        self.tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._report(error)

    def _report(self, error: BaseException) -> None:
        self.metrics.failures.labels("task").inc()
        log.error("task failed", exc_info=error)

    def _drain(self) -> None:
        try:
            self._run_ready()
            slice_end = self.now() + SLICE_SECONDS
            while self._later and self.now() < slice_end:
                for actor, message in self._later.popleft():
                    actor.tell(message)
                self._run_ready()
            flushes, self._flushes = self._flushes, []
            for flush in flushes:
                flush()
        finally:
            self.awake = False
            if self.ready or self._later or self._flushes:
                self.wake()

    def _run_ready(self) -> None:
        ready = self.ready
        while ready:
            actor = ready.popleft()
            message = actor.mailbox.popleft()
            try:
                if actor.alive:
                    actor.receive(message)
                else:
                    actor.dead_letter(message)
            except Exception as error:
                self.metrics.failures.labels(actor.metric_label).inc()
                actor.failed(error, message)


@mypyc_attr(allow_interpreted_subclasses=True, weakrefs=True)
class Actor(ABC, Generic[M]):
    __slots__ = ("__weakref__", "alive", "mailbox", "runtime", "tasks")

    mailbox_limit: ClassVar[int] = 256  # Without `ClassVar`, mypyc would ignore an override.
    metric_label: ClassVar[str] = "actor"

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.mailbox: deque[M] = deque()
        self.tasks: list[asyncio.Task[None]] = []
        self.alive = True
        runtime.actors[self] = None

    @abstractmethod
    def receive(self, message: M) -> None:
        """Those that run every turn test `type(message)`, since `match` is slow with structs."""

    @abstractmethod
    def failed(self, error: Exception, message: M | None) -> None:
        """Supervision: recover from an exception in `receive` or a task. This must not raise."""

    def dead_letter(self, message: M) -> None:
        """A message has come after `stop`. Override this if its sender waits for an answer."""
        return

    def tell(self, message: M) -> None:
        """For other actors, whose messages are bounded: a few a turn, or one a viewer."""
        self.mailbox.append(message)
        runtime = self.runtime
        runtime.ready.append(self)
        if not runtime.awake:
            runtime.wake()

    def offer(self, message: M) -> bool:
        """For clients' requests. A full mailbox refuses them, and the client is told to retry."""
        if len(self.mailbox) >= self.mailbox_limit:
            self.runtime.metrics.drops.labels("mailbox_full").inc()
            return False
        self.tell(message)
        return True

    def spawn(self, work: Callable[[], Awaitable[M]]) -> None:
        """Do slow work elsewhere and receive its result. If it raises, this actor has failed."""

        async def run() -> None:
            try:
                self.runtime.tell_later(self, await work())
            except Exception as error:
                if self.alive:
                    self.failed(error, None)

        task = self.runtime.loop.create_task(run())
        self.tasks.append(task)
        task.add_done_callback(self.tasks.remove)

    def stop(self) -> None:
        self.alive = False
        self.runtime.actors.pop(self, None)
        for task in self.tasks:
            task.cancel()


class Alarm(Generic[M]):
    """Tells an actor a message at a time, which can be moved.

    Deadlines move later far more often than they pass, so that leaves the loop's timer alone: it
    fires early, and is set again. The alarm may move while its message is on the way, so the actor
    checks the time.
    """

    __slots__ = ("_actor", "_due", "_message", "_runtime", "_timer", "_timer_due")

    def __init__(self, actor: Actor[Any], message: M) -> None:
        self._runtime = actor.runtime
        # The actor owns its alarm, and a cycle would outlive them both.
        self._actor = weakref.ref(actor)
        self._message = message
        self._due: float | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = 0.0

    def set(self, due: float) -> None:
        self._due = due
        if self._timer is not None:
            if self._timer_due <= due:
                return
            self._timer.cancel()
        runtime = self._runtime
        self._timer_due = due
        # Timers count whole milliseconds, and one that rounded down would spin until it was due.
        self._timer = runtime.loop.call_later(max(due - runtime.now(), 0.001), self._fire)

    def cancel(self) -> None:
        self._due = None
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _fire(self) -> None:
        self._timer = None
        actor = self._actor()
        if self._due is None or actor is None:
            return
        if self._due > self._runtime.now():
            self.set(self._due)
        else:
            self._due = None
            self._runtime.tell_later(actor, self._message)
