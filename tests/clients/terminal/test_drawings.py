import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import to_builtins
from rich.text import Text

from fracas.clients.terminal.drawing import Drawing
from fracas.clients.terminal.drawings import drawing_for
from fracas.clients.terminal.layout import in_columns, page_of
from fracas.clients.terminal.narration import Narrator, narrate
from fracas.clients.terminal.text import life_bar, ordinal
from fracas.engine import FracasError, Turn
from fracas.engine.commands import Seat
from fracas.engine.content import load_content
from fracas.engine.offline import bot_fight, play_out
from fracas.engine.registry import find_mode
from fracas.engine.scene import Scene

MODE = find_mode("arena")
CONTENT = load_content(MODE)
CATALOG = to_builtins(CONTENT)
NAMES = [hero.name for hero in CONTENT.heroes]
ARENA = drawing_for("arena")


def arena_events(seed, name="Ada"):
    seat = Seat("p", name, MODE.loadout(CONTENT, None, None), bot=False)
    return list(play_out(bot_fight(MODE, CONTENT, seed, [seat])))


def plain(lines):
    return [line.plain.rstrip() for line in lines]


def tag_started(sides=3):
    names = ["Ada", "Bo", "Cy"][:sides]
    fighters = [{"id": f"f{n}", "kind": "kid", "side": n, "life": 3} for n in range(sides)]
    return {
        "type": "fight_started",
        "mode": "tag",
        "sides": [{"side": n, "name": name} for n, name in enumerate(names)],
        "state": {"fighters": fighters, "it": "f0"},
    }


def ended(reason, winner, places):
    return {"type": "fight_ended", "reason": reason, "winner": winner, "places": places}


def test_the_log_gives_every_event_a_line_and_every_blow_its_figures():
    events = arena_events("log")
    lines = plain(narrate(events))
    rival = events[0]["sides"][1]["name"]
    assert lines[0] == f"Arena: Ada against {rival}"
    for event, line in zip(events, lines, strict=True):
        if event["type"] == "attacked":
            assert f" for {event['damage']}" in line
            assert ("critical" in line) == ("critical" in event["factors"])
            assert line.endswith(f", {event['lp']} left.") == (event["lp"] > 0)
    assert lines[-1] == f"★ {['Ada', rival][events[-1]['winner']]} wins!"


@pytest.mark.parametrize(
    ("event", "line"),
    [
        ({"type": "defeated", "fighter": "f1", "by": "f0"}, "✖ f1 is defeated by f0."),
        ({"type": "defeated", "fighter": "summon", "by": None}, "✖ summon is defeated."),
        ({"type": "round_ended", "round": 4}, "── end of round 4 ──"),
        ({"type": "autopilot", "side": 1, "on": True}, "Bo hands over to the autopilot."),
        ({"type": "autopilot", "side": 1, "on": False}, "Bo takes the controls back."),
        ({"type": "forfeited", "side": 2}, "Cy forfeits."),
        ({"type": "was_tagged", "who": "f1", "at": [1, 2]}, "was tagged: who f1, at [1, 2]"),
        (ended("forfeit", 0, [1, 2, 3]), "★ Ada wins by forfeit."),
        (ended("draw", None, [1, 3, 1]), "The fight is a draw between Ada, Cy."),
        (ended("draw", None, [1, 1, 1]), "The fight is a draw."),
        (ended("aborted", None, [1, 1, 1]), "The fight was aborted, and does not count."),
    ],
)
def test_a_mode_with_no_drawing_is_narrated(event, line):
    assert plain(narrate([tag_started(), event])) == ["tag: Ada, Bo, Cy", line]


def test_a_missed_turn_is_told_as_time_running_out():
    missed = {"type": "timed_out", "side": 1, "away": False}
    on = {"type": "autopilot", "side": 1, "on": True}
    events = [missed, missed | {"away": True}, on, on | {"on": False}, missed, on]
    assert plain(narrate([tag_started(), *events]))[1:] == [
        "Bo runs out of time, so the autopilot plays this turn.",
        "Bo runs out of time, so the autopilot plays until they are back.",
        "Bo takes the controls back.",
        "Bo runs out of time, so the autopilot plays this turn.",
        "Bo hands over to the autopilot.",
    ]


def test_two_fighters_of_one_name_are_told_apart():
    started = tag_started(2)
    for sheet in started["state"]["fighters"]:
        sheet["name"] = "Cindrel"
    lines = plain(narrate([started, {"type": "defeated", "fighter": "f1", "by": "f0"}]))
    assert lines[-1] == "✖ Bo's Cindrel is defeated by Ada's Cindrel."


@pytest.mark.parametrize("mode", ["tag", "..text", "__init__", ""])
def test_a_mode_with_no_drawing_gets_the_plain_one(mode):
    drawing, scene = drawing_for(mode), Scene.opening(tag_started(2))
    turn = Turn("f1", scene.state, [{"type": "run", "to": 4}, {"type": "hide"}], {"nook": 2})
    assert type(drawing) is Drawing
    assert [line.split() for line in plain(drawing.picture(scene, turn, 80, 10))] == [
        ["f0", "Ada", "life", "3"],
        ["▶", "f1", "Bo", "life", "3"],
        ["it", "f0"],
        ["Only", "you", "see:", "nook", "2"],
    ]
    assert drawing.choice(scene, turn, turn.legal[0]).plain == "run to 4"
    assert drawing.command(scene, turn, "2") == {"type": "hide"}


@pytest.mark.parametrize("typed", ["0", "3", "-1", "1.0", "²", "run", "9" * 1000])
def test_only_the_menus_numbers_are_taken(typed):
    scene = Scene.opening(tag_started())
    with pytest.raises(FracasError, match="from 1 to 2"):
        Drawing().command(scene, Turn("f0", scene.state, [{}, {}]), typed)


def test_names_stay_text():
    log = "".join(plain(narrate(arena_events("names", "[red]:fire:\x1b[2J\x9b\n\u202e"))))
    assert "[red]:fire:\ufffd[2J\ufffd\ufffd\ufffd" in log
    assert log.isprintable()


@pytest.mark.parametrize(("width", "height"), [(80, 12), (60, 7), (200, 40)])
def test_the_arenas_picture_fits_and_shows_every_life(width, height):
    first, *rest = arena_events("picture", "名" * 32)
    narrator = Narrator(Scene.opening(first))
    for event in rest:
        narrator.tell(event)
        lines = ARENA.picture(narrator.scene, None, width, height)
        assert len(lines) <= height
        assert max(line.cell_len for line in lines) <= width
        picture = "\n".join(plain(lines))
        for sheet in narrator.scene.state["fighters"]:
            assert f"{sheet['lp']}/{sheet['max_lp']}" in picture
            if sheet["lp"] and width >= 80:
                assert all(buff.upper()[:3] in picture for buff in sheet["buffs"])


@pytest.mark.parametrize(
    "typed", ["1 5 9", "1,5,9", " 1, 5 9,", f"{NAMES[0].upper()} 5 {NAMES[8].lower()}"]
)
def test_heroes_are_picked_by_number_or_name(typed):
    assert ARENA.loadout(CATALOG, typed) == {"heroes": [NAMES[0], NAMES[4], NAMES[8]]}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1 2", "3 different heroes"),
        ("1 2 2", "3 different heroes"),
        ("1 2 99", f"from 1 to {len(NAMES)}"),
        (f"1 2 {NAMES[4]}x", f"did you mean '{NAMES[4]}'"),
    ],
)
def test_a_bad_pick_names_its_cause(typed, cause):
    with pytest.raises(FracasError, match=cause):
        ARENA.loadout(CATALOG, typed)


@given(st.lists(st.sampled_from(["0", "1", "2", "9", "12", "²", "٣", "x", ","]), max_size=4))
def test_any_typed_team_is_refused_or_valid(picks):
    try:
        loadout = ARENA.loadout(CATALOG, " ".join(picks))
    except FracasError:
        return
    assert MODE.loadout(CONTENT, loadout, None) == loadout


@given(st.integers(0, 10**9), st.integers(0, 10**9), st.integers(2, 60))
def test_a_life_bar_is_empty_only_in_death_and_full_only_unhurt(life, lost, width):
    bar = life_bar(life, life + lost, width).plain
    assert len(bar) == width
    assert ("█" in bar) == (life > 0)
    assert ("░" in bar) == (lost > 0 or life == 0)


def test_a_long_menu_is_paged_with_nothing_left_out():
    lines = in_columns([Text(f"item{n}") for n in range(100)], 40)
    pages = [page_of(lines, page, 4) for page in range(7)]
    assert {len(page) for page in pages} == {4}
    shown = " ".join(line for page in pages for line in plain(page[:-1])).split()
    assert sorted(shown) == sorted(f"item{n}" for n in range(100))
    assert page_of(lines, 7, 4) == pages[0]


def test_ordinals():
    assert " ".join(map(ordinal, (1, 2, 3, 4, 11, 13, 21))) == "1st 2nd 3rd 4th 11th 13th 21st"
