"""Looking at a private room before joining it."""

from fracas.net.limits import WRONG_CODES_PER_MINUTE


async def test_a_spectator_sees_a_room_until_it_starts(here, dial):
    host, onlooker = await dial(here, name="Ada"), await dial(here, spectate=True)
    clock = {"turn_seconds": 60}
    code = (await host.ask("create", mode="royale", level=42, clock=clock))["code"]
    room = await onlooker.ask("invitation", code=code.lower())
    assert (room["mode"], room["level"], room["clock"]["turn_seconds"]) == ("royale", 42, 60)
    assert [member["name"] for member in room["players"]] == ["Ada"]
    await host.ask("start")
    assert (await onlooker.ask("invitation", code=code))["code"] == "full"

    for _ in range(WRONG_CODES_PER_MINUTE):
        assert (await onlooker.ask("invitation", code="NOROOM"))["code"] == "not_found"
    assert (await onlooker.ask("invitation", code=code))["code"] == "rate_limited"
