"""Who is told of a committed entry: the fight's feeds, its new players, the log and the metrics."""

from fracas.actors import log
from fracas.actors.messages import Batch, ClocksRead, Matched
from fracas.actors.node import Node
from fracas.engine.clock import ClockReading
from fracas.store.records import Append


def announce(node: Node, append: Append, clocks: ClockReading | None) -> None:
    bus, fight = node.bus, append.fight
    if append.new_fight:
        setup = append.new_fight.setup
        players = [seat.player for seat in setup.seats]
        log.info("fight started", fight=fight, mode=setup.mode, players=players)
        for side, player in enumerate(players):
            if player is not None:
                bus.notify(player, Matched(fight, setup.mode, side))
    if append.entry.size:
        bus.publish(fight, Batch.of(append.entry, clocks))
    elif clocks and append.entry.prompt:  # A hidden choice makes no event.
        bus.publish(fight, ClocksRead(clocks, reminder=False))
    if append.result:
        reason = append.result["reason"]
        log.info("fight ended", fight=fight, reason=reason, winner=append.result["winner"])
        node.runtime.metrics.fights_ended.labels(reason).inc()
