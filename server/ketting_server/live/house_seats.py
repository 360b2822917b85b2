"""Who has how many of the house bots, so that nobody can hold them all."""

from collections import Counter

from ketting.reasons import Reason
from ketting_server.fairness.share import Share
from ketting_server.limits import Limits
from ketting_server.rate_limit import too_many


class HouseSeats:
    """Counts a room's house bots against whoever seated the first of them."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._rooms: dict[str, tuple[Share, int]] = {}

    def check(self, wanted: int, asker: Share, room: str = "") -> None:
        (address, name), _ = self._rooms.get(room, (asker, 0))
        limits, taken = self._limits, Counter[str]()
        for (other_address, other_name), count in self._rooms.values():
            taken["all"] += count
            taken["player"] += count * (other_name == name)
            taken["address"] += count * (other_address == address != "")
        if 0 < limits.house_seats < taken["all"] + wanted:
            raise too_many(Reason.HOUSE_BOTS_BUSY())
        if 0 < (most := limits.house_seats_per_player) < taken["player"] + wanted:
            raise too_many(f"a player can have {most} house bots at once; finish a game first")
        if 0 < (most := limits.house_seats_per_address) < taken["address"] + wanted:
            raise too_many(f"your address can have {most} house bots at once")

    def note(self, room: str, count: int, asker: Share = ("", "")) -> None:
        holder, _ = self._rooms.pop(room, (asker, 0))
        if count:
            self._rooms[room] = holder, count
