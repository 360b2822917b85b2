"""A queue that serves addresses equally, and within an address its players.

This is start-time fair queueing, on two levels: the next turn goes to whoever has been served
for the least time since they began to wait. So a light user passes any backlog of a heavy one.
"""

import heapq
import itertools
from collections import Counter, deque
from typing import Generic, TypeVar

from ketting_server.fairness.share import SERVER, Share

T = TypeVar("T")

_REMEMBERED = 1024


class _Turns:
    """The order of those who wait, on a clock that only counts service."""

    def __init__(self) -> None:
        self.waiting: list[tuple[float, int, str]] = []
        self._now = 0.0
        self._served_until: dict[str, float] = {}
        self._arrivals = itertools.count()

    def add(self, key: str) -> None:
        start = max(self._now, self._served_until.pop(key, 0.0))
        heapq.heappush(self.waiting, (start, next(self._arrivals), key))

    def remove(self, key: str) -> None:
        self.waiting = sorted(each for each in self.waiting if each[2] != key)

    def take(self) -> str:
        self._now, _, key = heapq.heappop(self.waiting)
        return key

    def charge(self, key: str, cost: float) -> None:
        self._served_until[key] = self._now + cost
        if len(self._served_until) > _REMEMBERED:
            del self._served_until[next(iter(self._served_until))]


class FairQueue(Generic[T]):
    """Serves shares in turn. Each `pop` is followed by a `charge`, once its cost is known."""

    def __init__(self) -> None:
        self.suspended: set[str] = set()
        self._addresses = _Turns()
        self._players: dict[str, _Turns] = {}  # for each address that waits or is being served
        self._items: dict[Share, deque[T]] = {}
        self._counts: Counter[str] = Counter()
        self._serving: Share | None = None

    def __bool__(self) -> bool:
        """Whether there is something to pop."""
        return bool(self._addresses.waiting)

    def count(self, address: str) -> int:
        return self._counts[address]

    def push(self, share: Share, item: T) -> None:
        address, name = share
        if address not in self._players:
            self._players[address] = _Turns()
            self._line_up(address)
        if share not in self._items:
            self._items[share] = deque()
            self._players[address].add(name)
        self._items[share].append(item)
        self._counts[address] += 1

    def pop(self) -> tuple[Share, T]:
        address = self._addresses.take()
        share = self._serving = address, self._players[address].take()
        self._counts[address] -= 1
        return share, self._items[share].popleft()

    def charge(self, cost: float) -> None:
        share, self._serving = self._serving or SERVER, None
        address, name = share
        players = self._players[address]
        self._addresses.charge(address, cost)
        players.charge(name, cost)
        if self._items[share]:
            players.add(name)
        else:
            del self._items[share]
        if players.waiting:
            self._line_up(address)
        else:
            del self._players[address], self._counts[address]

    def suspend(self, address: str) -> None:
        """Keep an address's items, but serve none until `resume`."""
        self.suspended.add(address)
        self._addresses.remove(address)

    def resume(self, address: str) -> None:
        """Serve an address again. Never call this between a `pop` and its `charge`."""
        self.suspended.remove(address)
        if address in self._players:
            self._line_up(address)

    def _line_up(self, address: str) -> None:
        if address not in self.suspended:
            self._addresses.add(address)
