"""How a fight ends for teams, and a fight's options."""

from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct
from msgspec.structs import replace
from openskill.models import PlackettLuce

from fracas.engine import FracasError, Game, Mode, Outcome
from fracas.engine.commands import Act, Forfeit, Seat, Setup, Start, Terms
from fracas.engine.fight import Fight
from fracas.engine.offline import fill_with_bots
from fracas.engine.options import checked_options
from fracas.engine.teams import check_team_size
from fracas.store import skill


class Waiting(Game):
    def __init__(self, sides, options):
        self.sides, self.options = sides, options

    def opening(self):
        return {"fighters": [{"id": str(s), "kind": "x", "side": s} for s in range(self.sides)]}

    def waiting(self):
        return ["0"]

    def legal(self, fighter):
        return [{}]

    def act(self, fighter, action):
        return []


class Hunt(Struct, frozen=True):
    boss: Literal["ogre", "wyrm"] = "ogre"
    waves: int = 1


def mode_of(team_size, most, least=None, options_type=None):
    members = {
        "name": "teams",
        "team_size": team_size,
        "min_players": least or most,
        "max_players": most,
        "options_type": options_type,
        "start": lambda _, content, loadouts, dice, rated, options=None: Waiting(
            len(loadouts), options
        ),
        "apply": lambda _, view, event: view,
        "option_problems": lambda _, content, options: (
            [(("waves",), "a wyrm comes alone")] * (options.boss == "wyrm" and options.waves > 1)
        ),
    }
    return type("Teams", (Mode,), members)()


def setup_for(mode, **terms):
    seats = tuple(Seat(f"p{side}", "P", {}) for side in range(mode.max_players))
    return Setup.new(mode, "seed", seats, True, Terms(**terms))


def ending(team_size, sides, quitters=(), outcome=None):
    mode = mode_of(team_size, sides)
    fight = Fight(mode, None, setup_for(mode))
    fight.play(Start())
    for side in quitters:
        fight.play(Forfeit(side))
    if outcome:
        fight.game.outcome = outcome
        fight.play(Act(fight.prompts["0"], "0", {}, "autopilot"))
    return fight.result and tuple(fight.result[key] for key in ("reason", "winners", "places"))


@pytest.mark.parametrize(
    ("team_size", "sides", "quitters", "outcome", "expected"),
    [
        (2, 4, [], Outcome((2, 2, 1, 1)), ("won", [2, 3], [2, 2, 1, 1])),
        (2, 4, [], Outcome.won_by(1, 4), ("won", [0, 1], [1, 1, 2, 2])),
        (2, 4, [], Outcome((1, 2, 1, 2)), ("draw", [], [1, 1, 1, 1])),
        (2, 4, [2, 3], None, ("forfeit", [0, 1], [1, 1, 3, 3])),
        (2, 4, [0, 2], None, None),
        (2, 4, [0, 2, 3], None, ("forfeit", [1], [2, 1, 3, 3])),
        (2, 4, [1], Outcome((1, 1, 2, 2)), ("won", [0], [1, 4, 2, 2])),
        (2, 6, [4, 0, 1, 5], None, ("forfeit", [2, 3], [5, 5, 1, 1, 3, 3])),
        (3, 3, [], Outcome((1, 1, 1)), ("won", [0, 1, 2], [1, 1, 1])),
        (3, 3, [], Outcome.lost(3), ("lost", [], [2, 2, 2])),
        (3, 3, [0, 1], None, None),
        (3, 3, [0, 1], Outcome.lost(3), ("lost", [], [2, 2, 2])),
        (3, 3, [0, 1, 2], None, ("lost", [], [2, 2, 2])),
        (1, 1, [0], None, ("lost", [], [2])),
        (1, 3, [], Outcome((1, 1, 2)), ("draw", [], [1, 1, 2])),
    ],
)
def test_a_fight_ends_by_team(team_size, sides, quitters, outcome, expected):
    assert ending(team_size, sides, quitters, outcome) == expected


def test_a_single_team_is_unrated():
    assert (setup_for(mode_of(2, 4)).rated, setup_for(mode_of(4, 4)).rated) == (True, False)


def test_a_fight_of_the_first_format_names_no_teams():
    mode = mode_of(1, 2)
    fight = Fight(mode, None, replace(setup_for(mode), event_format=1))
    assert "team" not in fight.play(Start())[0]["sides"][0]
    assert "winners" not in fight.play(Forfeit(0))[-1]


@pytest.mark.parametrize(
    ("mode", "players", "sides"),
    [(mode_of(2, 6, 2), 1, 4), (mode_of(2, 6, 2), 5, 6), (mode_of(4, 4, 2), 3, 3)],
)
def test_bots_make_rival_teams_whole(mode, players, sides):
    assert len(fill_with_bots(mode, None, "1", [Seat("p", "P", {})] * players)) == sides


@pytest.mark.parametrize("size", [0, 3, 5, 2.0, "2"])
def test_a_bad_team_size_is_named(size):
    with pytest.raises(FracasError, match="team_size"):
        check_team_size(mode_of(size, 4))


def skills_after(places, team_size):
    after = skill.skills_after([skill.Skill()] * len(places), skill.Result(places), team_size, ())
    return [round(each.mu, 9) for each in after]


def test_teams_are_rated_as_openskill_rates_them_and_a_deserter_as_a_loser():
    model = PlackettLuce()
    teams = model.rate([[model.rating(), model.rating()] for _ in range(2)])
    won, lost = (round(team[0].mu, 9) for team in teams)
    assert skills_after([2, 2, 1, 1], 2) == [lost, lost, won, won]
    assert skills_after([1, 4, 2, 2], 2) == [won, lost, lost, lost]


@settings(max_examples=25, derandomize=True)
@given(st.lists(st.integers(1, 4), min_size=2, max_size=4), st.integers(2, 3))
def test_among_equal_teams_a_better_place_earns_more(team_places, size):
    places = [place for place in team_places for _ in range(size)]
    rated = list(zip(places, skills_after(places, size), strict=True))
    assert all((a < b) == (x > y) for a, x in rated for b, y in rated)


def test_options_reach_the_game_and_the_first_event_with_their_defaults():
    mode = mode_of(2, 2, options_type=Hunt)
    for wish, chosen in [(None, Hunt()), ({"waves": 3}, Hunt(waves=3))]:
        setup = setup_for(mode, options=wish and checked_options(mode, None, wish))
        fight = Fight(mode, None, setup)
        assert fight.game.options == chosen
        assert fight.play(Start())[0]["options"] == {"boss": "ogre", "waves": chosen.waves}


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        ({"bos": "ogre"}, "did you mean 'boss'"),
        ({"boss": "cat"}, r"'cat' - at `\$.options.boss`"),
        ({"boss": "wyrm", "waves": 2}, "options.waves: a wyrm comes alone"),
    ],
)
def test_a_bad_option_is_named(wish, cause):
    with pytest.raises(FracasError, match=cause):
        checked_options(mode_of(2, 2, options_type=Hunt), None, wish)
