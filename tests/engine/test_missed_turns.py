import pytest
from msgspec.structs import replace

from fracas.engine.commands import Act, Seat, Setup, Start
from fracas.engine.content import load_content
from fracas.engine.fight import Fight
from fracas.engine.registry import find_mode


@pytest.mark.parametrize(("event_format", "told"), [(1, []), (2, [False, False, True])])
def test_each_missed_turn_is_announced_before_its_move(event_format, told):
    mode = find_mode("royale")
    content = load_content(mode)
    seats = tuple(Seat(name, name, mode.loadout(content, None, 20)) for name in ("Ada", "Bo"))
    fight = Fight(mode, content, replace(Setup.new(mode, "late", seats), event_format=event_format))
    fight.play(Start())
    announced = []
    while fight.rounds < 3:
        ((fighter, prompt),) = fight.prompts.items()
        by = "timeout" if fight.side_of(fighter) == 0 else "player"
        action = fight.autopilot(fight.turn(fighter), prompt)
        first, *rest = fight.play(Act(prompt, fighter, action, by))
        assert "timed_out" not in [event["type"] for event in rest]
        if first["type"] == "timed_out":
            announced.append(first)
    assert announced == [{"type": "timed_out", "side": 0, "away": away} for away in told]
