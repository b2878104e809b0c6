"""Names that tell bots apart, and that no one would take for a person's."""

from collections.abc import Iterator
from itertools import count

from fracas.engine.dice import Dice

PARTS = (
    *("Axle", "Bolt", "Brass", "Clank", "Cog", "Coil", "Crank", "Dial", "Diode", "Flux"),
    *("Fuse", "Gear", "Gizmo", "Hinge", "Lever", "Neon", "Ohm", "Pivot", "Pixel", "Relay"),
    *("Rivet", "Rotor", "Rust", "Servo", "Spark", "Steam", "Tin", "Valve", "Volt", "Zinc"),
)


def bot_names(seed: str) -> Iterator[str]:
    """Endless and all different. They have dice of their own, so they change nothing in a fight."""
    dice = Dice(f"{seed}/names")
    for lap in count(1):
        unused = list(PARTS)
        while unused:
            name = f"{unused.pop(dice.below(len(unused)))}bot"
            yield name if lap == 1 else f"{name} {lap}"
