"""An event's arithmetic in the manual's terms, for `fracas calc` and the battle report."""

from collections.abc import Mapping
from fractions import Fraction

from fracas.engine import Event, spelled
from fracas.engine.army.spells import Spell


def shown(fraction: str) -> str:
    return spelled(Fraction(fraction))


def terms(event: Event) -> dict[str, str]:
    """The numbers that went into an `attacked` or a `spell_cast`, by their names in `formula`."""
    found = {"n": str(event["n"])}
    if event["type"] == "attacked":
        found["strength"] = str(event["strength"])
        if event["inner_fire"] != "0":
            found["inner fire"] = f"+{shown(event['inner_fire'])}%"
        if event["howl"] != "0":
            found["howl"] = f"−{shown(event['howl'])}%"
    else:
        if event["x"] is not None:
            weights = f"{shown(event['weight'])} against {shown(event['against'])}"
            found["X"] = f"{shown(event['x'])} ({weights})"
        found["M"] = shown(event["m"])
    if event["carnage"] is not None:
        found["carnage"] = shown(event["carnage"])
    elif "hits" in event:
        found["carnage"] = "none"
    return found


def formula(event: Event, spells: Mapping[str, Spell]) -> str:
    return spells[event["spell"]].formula if "spell" in event else "n·strength·carnage"
