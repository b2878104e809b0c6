"""Operators' dashboards and alerts name these labels, so renaming a class must not change them."""

import asyncio
import importlib
import inspect
import pkgutil

import fracas.actors
from fracas.actors.runtime import Actor, Runtime


def actor_classes():
    for module in pkgutil.walk_packages(fracas.actors.__path__, "fracas.actors."):
        for _, found in inspect.getmembers(importlib.import_module(module.name), inspect.isclass):
            if issubclass(found, Actor) and not inspect.isabstract(found):
                yield found


async def test_each_actors_failures_are_counted_under_its_released_label(monkeypatch):
    runtime, failures, classes = Runtime(), asyncio.Queue(), set(actor_classes())
    for actor_class in classes:
        monkeypatch.setattr(actor_class, "receive", lambda *_: 1 / 0)
        monkeypatch.setattr(actor_class, "failed", lambda *_: failures.put_nowait(None))
        actor = object.__new__(actor_class)
        Actor.__init__(actor, runtime)
        Actor.tell(actor, "anything")
        await failures.get()
    counts = {
        sample.labels["actor"]: sample.value
        for family in runtime.metrics.registry.collect()
        for sample in family.samples
        if sample.name == "fracas_failures_total" and sample.value
    }
    assert counts == {"arena": 1, "feed": 2, "hero": 1, "matchmaker": 1}
