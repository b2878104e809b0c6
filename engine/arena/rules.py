"""The elements and buffs, as `arena.toml` defines them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from fracas.engine import Keyword, Original, Problem, unknown

CONTENT_FOLDER = Path(__file__).parent / "content"

Stacking: TypeAlias = Literal["multiplicative", "additive"]
Scale = Annotated[int, Meta(ge=0, le=100_000)]
Beaten = Annotated[tuple[Keyword, ...], Meta(max_length=100)]


class BuffRule(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    dealt_percent: Scale = 100
    taken_percent: Scale = 100
    returns_percent: Scale = 0
    steals_percent: Scale = 0
    lp_per_turn: Annotated[int, Meta(ge=-(10**9), le=10**9)] = 0
    ignores_defense: bool = False
    neutral: bool = False
    turncoat: bool = False

    def __str__(self) -> str:
        """What its bearer does."""
        gain = self.lp_per_turn
        parts = (
            self.dealt_percent != 100 and f"deals {_change(self.dealt_percent)}",
            self.taken_percent != 100 and f"takes {_change(self.taken_percent)}",
            self.returns_percent and f"returns {self.returns_percent}% of damage",
            self.steals_percent and f"steals {self.steals_percent}% of damage",
            gain and f"{'gains' if gain > 0 else 'loses'} {abs(gain)} LP a turn",
            self.ignores_defense and "pierces DEF",
            self.neutral and "ignores elements",
            self.turncoat and "counts as the element it fears",
        )
        return ", ".join(part for part in parts if part) or "is unchanged"


def _change(percent: int) -> str:
    return f"{abs(percent - 100)}% {'more' if percent > 100 else 'less'}"


ELEMENTS: Original[Beaten] = Original.read(CONTENT_FOLDER, "elements", Beaten)
BUFFS: Original[BuffRule] = Original.read(CONTENT_FOLDER, "buffs", BuffRule)


class Rules(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """All that a blow depends on. The defaults are the kata's."""

    defense_stacking: Stacking
    advantage_percent: Scale = 120
    disadvantage_percent: Scale = 80
    elements: Annotated[dict[Keyword, Beaten], Meta(max_length=100)] = ELEMENTS
    buffs: Annotated[dict[Keyword, BuffRule], Meta(max_length=100)] = BUFFS

    def __post_init__(self) -> None:
        ELEMENTS.replace_if_equal(self, "elements")
        BUFFS.replace_if_equal(self, "buffs")

    def feared_by(self, element: str) -> str:
        """Of the elements that beat it, the kata's come first, so a new one changes no turncoat."""
        feared = (name for name, beaten in self.elements.items() if element in beaten)
        return min(feared, key=lambda name: (name not in ELEMENTS, name), default=element)

    def problems(self) -> Iterator[Problem]:
        for element, beaten in self.elements.items():
            for name in beaten:
                if name == element:
                    yield ("elements", element), "an element cannot beat itself"
                elif name not in self.elements:
                    yield ("elements", element), unknown("element", name, self.elements)
