import asyncio
from types import SimpleNamespace

from ketting_server.live.clock import RoomClock
from ketting_server.live.long_clock import ClockKeeper

HOUR_MS = 3_600_000


async def test_quick_turns_are_not_stored_one_by_one_but_the_turn_after_a_pause_is():
    opened = SimpleNamespace(group=None, tournament=None)
    room = SimpleNamespace(match=None, is_open_challenge=False, players=(), opened=opened, mover=1)
    clock, uptime, saved = RoomClock(asyncio.get_running_loop()), SimpleNamespace(now_ms=0), []
    keeper = ClockKeeper(room, clock, uptime, saved.append)

    def dues_after(*turns_ms):
        saved.clear()
        for took_ms in turns_ms:
            uptime.now_ms += took_ms
            clock.set((uptime.now_ms, HOUR_MS))
            keeper.note(seats_changed=False)
        return [each.due and each.due - HOUR_MS for each in saved]

    assert dues_after(*[1_000] * 10) == [1_000, 2_000, 3_000, 4_000, 5_000, 6_000, None]
    assert dues_after(10_000, 1_000, 1_000) == [20_000, None]
    assert dues_after(10_000, 10_000, 1_000) == [32_000, 42_000, 43_000]
