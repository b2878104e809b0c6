from collections import Counter
from fractions import Fraction
from math import floor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fracas.engine import FracasError
from fracas.engine.arena import ArenaDamageCalculator, Buff, Hero, HeroElement, NoLivingDefender
from fracas.engine.arena.catalog import MAX_STAT

FIRE, WATER, EARTH = HeroElement
ATTACK, DEFENSE, HOLY, TURNCOAT = Buff


def hero(element=FIRE, *buffs, power=1000, defense=0, leth=0, crtr=0, lp=10**15):
    made = Hero(element, power, defense, leth, crtr, lp)
    made.buffs.extend(buffs)
    return made


def damage(attacker, defender, stacking="multiplicative"):
    before = defender.lp
    ArenaDamageCalculator(defense_stacking=stacking).computeDamage(attacker, [defender])
    return before - defender.lp


def test_the_katas_names_and_numbers():
    assert [HeroElement[name].value for name in ("FIRE", "WATER", "EARTH")] == [1, 2, 3]
    assert (Buff.ATTACK.value, Buff.DEFENSE.value) == (1, 2)
    assert vars(Hero(element=WATER, power=1, defense=2, leth=3, crtr=4, lp=5)) == {
        "element": WATER, "pow": 1, "defense": 2, "leth": 3, "crtr": 4, "lp": 5, "buffs": []
    }  # fmt: skip


def test_the_same_list_comes_back_and_lp_stops_at_zero():
    defenders = [hero(WATER, lp=30), hero(EARTH, lp=30)]
    assert ArenaDamageCalculator().computeDamage(hero(), defenders) is defenders
    assert [defender.lp for defender in defenders] == [30, 0]


@pytest.mark.parametrize("defenders", [[], [hero(lp=0)], [hero(lp=-5)]])
def test_nobody_to_attack(defenders):
    with pytest.raises(NoLivingDefender, match="no defender is alive"):
        ArenaDamageCalculator().computeDamage(hero(), defenders)


def test_a_misspelt_stacking_is_refused():
    with pytest.raises(FracasError, match="did you mean 'additive'"):
        ArenaDamageCalculator(defense_stacking="aditive")


@pytest.mark.parametrize(
    ("attacker", "defender", "multiplicative", "additive"),
    [
        (hero(WATER), hero(FIRE), 1200, 1200),
        (hero(WATER), hero(EARTH), 800, 800),
        (hero(FIRE, TURNCOAT), hero(FIRE), 1200, 1200),
        (hero(FIRE), hero(WATER, TURNCOAT), 1200, 1200),
        (hero(WATER), hero(FIRE, HOLY), 1000, 1000),
        (hero(crtr=100, leth=1250), hero(), 1750, 1750),
        (hero(FIRE, ATTACK, ATTACK), hero(), 1250, 1250),
        (hero(), hero(FIRE, DEFENSE, defense=1500), 600, 550),
        (hero(), hero(FIRE, DEFENSE, defense=6000), 150, 0),
        (hero(WATER, HOLY), hero(FIRE, DEFENSE, defense=6000), 600, 600),
        (hero(), hero(defense=8000), 0, 0),
        (hero(), hero(defense=6750), 100, 100),  # Floating point gives 99.
    ],
)
def test_worked_blows(attacker, defender, multiplicative, additive):
    assert damage(attacker, defender) == multiplicative
    assert damage(attacker, defender, "additive") == additive


def by_the_manual(attacker, defender, stacking):
    def element(of):
        return (of.element + (TURNCOAT in of.buffs)) % 3

    amount = Fraction(attacker.pow)
    if attacker.crtr:
        amount *= Fraction("1.5") + Fraction(attacker.leth, 5000)
    if ATTACK in attacker.buffs:
        amount *= Fraction("1.25")
    if HOLY in attacker.buffs:
        amount *= Fraction("0.8")
    stat = 0 if HOLY in attacker.buffs else Fraction(defender.defense, 7500)
    buff = Fraction("0.25") if DEFENSE in defender.buffs else 0
    amount *= max(0, 1 - stat - buff if stacking == "additive" else (1 - stat) * (1 - buff))
    if HOLY not in attacker.buffs + defender.buffs:
        amount *= Fraction(("1", "1.2", "0.8")[(element(attacker) - element(defender)) % 3])
    return floor(amount)


heroes = st.builds(
    lambda element, buffs, **stats: hero(element, *buffs, **stats),
    st.sampled_from(HeroElement),
    st.lists(st.sampled_from(Buff), max_size=4),
    power=st.integers(0, MAX_STAT),
    defense=st.integers(0, 8000),
    leth=st.integers(0, 10_000),
    crtr=st.sampled_from([0, 100]),
)


@settings(max_examples=400)
@given(heroes, heroes, st.sampled_from(["multiplicative", "additive"]))
def test_any_blow_matches_the_manual_in_fractions(attacker, defender, stacking):
    assert damage(attacker, defender, stacking) == by_the_manual(attacker, defender, stacking)


def test_the_hardest_blow_fits_in_53_bits():
    giant = hero(WATER, ATTACK, power=MAX_STAT, leth=MAX_STAT, crtr=100)
    assert 10**14 < damage(giant, hero(lp=2**60)) < 2**53


@pytest.mark.parametrize(
    ("attacker", "defenders", "exposed"),
    [
        (hero(), [hero(EARTH), hero(FIRE), hero(EARTH)], {0, 2}),
        (hero(), [hero(WATER), hero(FIRE), hero(EARTH, lp=0)], {1}),
        (hero(), [hero(WATER), hero(WATER), hero(FIRE, lp=0)], {0, 1}),
        (hero(), [hero(WATER, HOLY), hero(EARTH, HOLY), hero(WATER)], {0, 1}),
        (hero(), [hero(WATER, TURNCOAT), hero(EARTH, TURNCOAT)], {0}),
        (hero(FIRE, HOLY), [hero(FIRE), hero(WATER), hero(EARTH)], {0, 1, 2}),
    ],
)
def test_targets_are_drawn_evenly_among_the_best_matchups(attacker, defenders, exposed):
    calculator, hits = ArenaDamageCalculator(seed="targets"), Counter()
    for _ in range(900):
        before = [defender.lp for defender in defenders]
        calculator.computeDamage(attacker, defenders)
        hits.update(index for index, lp in enumerate(before) if defenders[index].lp != lp)
    assert set(hits) == exposed
    assert all(count == pytest.approx(900 / len(exposed), rel=0.15) for count in hits.values())


@pytest.mark.parametrize(("crtr", "least", "most"), [(0, 0, 0), (30, 540, 660), (100, 2000, 2000)])
def test_crtr_is_the_percentage_of_criticals(crtr, least, most):
    calculator, defender = ArenaDamageCalculator(seed="criticals"), hero(lp=10_000)
    for _ in range(2000):
        calculator.computeDamage(hero(power=2, crtr=crtr), [defender])
    assert least <= 10_000 - 2 * 2000 - defender.lp <= most
