"""Three heroes against three, after the Arena kata, whose own entry point is exported here."""

from fracas.engine.arena.hero import Buff, Hero, HeroElement
from fracas.engine.arena.kata import ArenaDamageCalculator, NoLivingDefender

__all__ = ["ArenaDamageCalculator", "Buff", "Hero", "HeroElement", "NoLivingDefender"]
