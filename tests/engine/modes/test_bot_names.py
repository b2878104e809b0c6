from itertools import islice

from fracas.engine.bot_names import bot_names
from fracas.engine.content import load_content
from fracas.engine.offline import fill_with_bots
from fracas.engine.registry import find_mode


def test_no_two_bots_of_a_fight_share_a_name_however_many_they_are():
    assert len(set(islice(bot_names("crowd"), 200))) == 200


def test_the_seed_decides_the_names():
    arena = find_mode("arena")
    content = load_content(arena)

    def pairings():
        fights = (fill_with_bots(arena, content, str(seed)) for seed in range(20))
        return [tuple(seat.name for seat in seats) for seats in fights]

    assert pairings() == pairings()
    assert len(set(pairings())) > 15
