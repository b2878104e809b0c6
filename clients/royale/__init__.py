"""What a royale script needs: `Battle(turn)` reads the fight, and makes the actions."""

from fracas.clients.royale.battle import Battle, Forecast
from fracas.engine.royale.board import Cell
from fracas.engine.royale.catalog import Item
from fracas.engine.royale.entity import EFFECT_MODIFIER_IRREDUCTIBLE, Effect, Entity

__all__ = ["EFFECT_MODIFIER_IRREDUCTIBLE", "Battle", "Cell", "Effect", "Entity", "Forecast", "Item"]
