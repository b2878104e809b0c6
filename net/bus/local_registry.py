"""This node's listeners: the feeds of each fight, and the connection of each player."""

from collections.abc import Callable
from typing import Protocol

from fracas.actors.messages import News, Notice


class Listener(Protocol):
    def notify(self, notice: Notice) -> None: ...


class LocalRegistry:
    def __init__(self, name: str) -> None:
        self.name = name
        self.players: dict[str, Listener] = {}
        self.fights: dict[str, list[Callable[[News], None]]] = {}

    def connect(self, player: str, listener: Listener) -> None:
        self.players[player] = listener

    def disconnect(self, player: str, listener: Listener) -> None:
        if self.players.get(player) is listener:
            del self.players[player]

    def notify(self, player: str, notice: Notice) -> None:
        if listener := self.players.get(player):
            listener.notify(notice)

    def subscribe(self, fight: str, listener: Callable[[News], None]) -> None:
        self.fights.setdefault(fight, []).append(listener)

    def unsubscribe(self, fight: str, listener: Callable[[News], None]) -> None:
        self.fights[fight].remove(listener)
        if not self.fights[fight]:
            del self.fights[fight]

    def publish(self, fight: str, news: News) -> None:
        for listener in self.fights.get(fight, ()):
            listener(news)
