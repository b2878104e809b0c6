"""A leek's level, the stats that its capital buys, and its items."""

from collections.abc import Sequence
from typing import Annotated, get_args

import msgspec
from msgspec import Meta, Struct

from fracas.engine import BadLoadout, Data, Dice, unknown
from fracas.engine.royale.catalog import (
    CUSTOM_BUILD,
    MAX_LEVEL,
    MIN_LEVEL,
    BoughtStat,
    Build,
    Price,
    RoyaleContent,
    items_of_kind,
)

TIERS = ((MIN_LEVEL, 99), (100, 199), (200, 299), (300, MAX_LEVEL))
STATS: tuple[BoughtStat, ...] = get_args(BoughtStat)


def tier_of(level: int) -> str:
    return next(f"{low}-{high}" for low, high in TIERS if level <= high)


def capital(level: int) -> int:
    return 50 + 5 * (level - 1) + 45 * (level // 100)


def base_stats(level: int) -> dict[str, int]:
    return {"life": 100 + 3 * (level - 1), "tp": 10, "mp": 3}


def price_of(points: int, price: Price) -> int:
    """Points come in lots, each dearer than the last by `rise`. A part lot costs a whole one."""
    lots = -(-points // price.points)
    return lots * price.capital + price.rise * lots * (lots - 1) // 2


class _Request(Struct, forbid_unknown_fields=True):
    level: int | None = None
    build: str | None = None
    stats: Annotated[dict[str, int], Meta(max_length=32)] | None = None
    weapons: Annotated[list[str], Meta(max_length=64)] | None = None
    chips: Annotated[list[str], Meta(max_length=64)] | None = None


def checked(content: RoyaleContent, sent: object, level: int | None) -> Data:
    """What a player asks for, a ready build filling the gaps. Raises `BadLoadout`."""
    try:
        fields = {"build": sent} if isinstance(sent, str) else {} if sent is None else sent
        request = msgspec.convert(fields, _Request)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadLoadout(
            f"a loadout holds level, build, stats, weapons and chips: {str(error)[:120]}"
        ) from None
    level = _level(content, request.level, level)
    build = (
        content.default_build
        if request.build is None or request.build == CUSTOM_BUILD
        else request.build
    )
    if build not in content.builds:
        raise BadLoadout(unknown("build", build, sorted(content.builds)))
    ready = ready_made(content, build, level)
    loadout = ready.copy()
    if request.stats is not None:
        loadout["stats"] = _stats(content, request.stats, level)
    if request.weapons is not None:
        loadout["weapons"] = _items(content, "weapon", request.weapons, content.max_weapons, level)
    if request.chips is not None:
        loadout["chips"] = _items(content, "chip", request.chips, content.max_chips, level)
    return ready if loadout == ready else loadout | {"build": CUSTOM_BUILD}


def ready_made(content: RoyaleContent, name: str, level: int) -> Data:
    build = content.builds[name]

    def best(names: Sequence[str], slots: int) -> list[str]:
        allowed = [name for name in names if content.items[name].level <= level]
        return sorted(allowed, key=lambda name: -content.items[name].level)[:slots]

    return {
        "level": level,
        "build": name,
        "stats": _spend(content, build, capital(level)),
        "weapons": best(build.weapons, content.max_weapons),
        "chips": best(build.chips, content.max_chips),
    }


def bot_leek(content: RoyaleContent, level: int, dice: Dice) -> Data:
    """A ready build. If some item is in none of them, one leek in two makes room for it."""
    ready = ready_made(content, dice.choice(sorted(content.builds)), level)
    slots = {"weapon": content.max_weapons, "chip": content.max_chips}
    newcomers = [
        (name, item.kind)
        for name in outside_builds(content)
        if (item := content.items[name]).level <= level and slots[item.kind]
    ]
    if not newcomers or dice.chance(1, 2):
        return ready
    name, kind = dice.choice(newcomers)
    return ready | {"build": CUSTOM_BUILD, f"{kind}s": [name, *ready[f"{kind}s"]][: slots[kind]]}


def outside_builds(content: RoyaleContent) -> list[str]:
    listed = {name for build in content.builds.values() for name in (*build.weapons, *build.chips)}
    return sorted(content.items.keys() - listed)


def _spend(content: RoyaleContent, build: Build, purse: int) -> dict[str, int]:
    """Share the capital out, dearest stat first: what one cannot spend goes to the rest."""
    stats = [stat for stat in STATS if stat in build.shares]
    stats.sort(key=lambda stat: (-content.prices[stat].capital, stat == "life"))
    shares = sum(build.shares.values())
    bought: dict[str, int] = {}
    for stat in stats:
        price, allowance = content.prices[stat], purse * build.shares[stat] // shares
        points = min(allowance // price.capital, price.most // price.points) * price.points
        while price_of(points, price) > allowance:
            points -= price.points
        purse -= price_of(points, price)
        shares -= build.shares[stat]
        if points:
            bought[stat] = points
    return bought


def _level(content: RoyaleContent, in_loadout: int | None, beside: int | None) -> int:
    given = {level for level in (in_loadout, beside) if level is not None}
    if len(given) > 1:
        raise BadLoadout(f"the level is given twice, as {beside} and {in_loadout}")
    level = given.pop() if given else content.default_level
    if not MIN_LEVEL <= level <= MAX_LEVEL:
        raise BadLoadout(f"a royale takes levels {MIN_LEVEL} to {MAX_LEVEL}, not {level}")
    return level


def _stats(content: RoyaleContent, wanted: dict[str, int], level: int) -> dict[str, int]:
    prices: dict[str, Price] = {s: content.prices[s] for s in STATS if s in content.prices}
    for stat, points in wanted.items():
        if stat not in prices:
            raise BadLoadout(unknown("stat", stat, prices))
        if not 0 <= points <= prices[stat].most:
            raise BadLoadout(f"a leek buys 0 to {prices[stat].most} {stat}, not {points}")
    spent = sum(price_of(points, prices[stat]) for stat, points in wanted.items())
    if spent > capital(level):
        raise BadLoadout(f"these stats cost {spent} capital: level {level} has {capital(level)}")
    return {stat: wanted[stat] for stat in prices if wanted.get(stat)}


def _items(
    content: RoyaleContent, kind: str, names: list[str], slots: int, level: int
) -> list[str]:
    if len(names) > slots:
        raise BadLoadout(f"a leek carries {slots} {kind}s at most, not {len(names)}")
    known = items_of_kind(content, kind)
    for name in names:
        if name not in known:
            raise BadLoadout(unknown(kind, name, known))
        if names.count(name) > 1:
            raise BadLoadout(f"{name} is listed twice")
        if (needed := content.items[name].level) > level:
            raise BadLoadout(f"{name} needs level {needed}, and the leek is level {level}")
    return names
