"""What `/metrics` reports."""

from collections.abc import Iterator

from prometheus_client import REGISTRY, Counter, Gauge, Histogram, disable_created_metrics
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

disable_created_metrics()  # type: ignore[no-untyped-call]

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class _Moves(Collector):
    """Counts moves without the lock of a `Counter`, which is too dear for every move."""

    def __init__(self) -> None:
        self.count = 0
        REGISTRY.register(self)

    def collect(self) -> Iterator[CounterMetricFamily]:
        yield CounterMetricFamily("ketting_moves", "Moves and answers taken", self.count)


AVAILABLE = Gauge("ketting_available", "1 while moves can be stored")
CONNECTIONS = Gauge("ketting_connections", "Open websocket connections")
ROOMS = Gauge("ketting_rooms", "Unfinished rooms that this process runs")
WATCHED_ROOMS = Gauge("ketting_watched_rooms", "Rooms that a connection of this process is in")
CLOCKS = Gauge("ketting_clocks", "Timers of rooms")
TASKS = Gauge("ketting_tasks", "Tasks on the event loop")
MOVES = _Moves()
GAMES = Counter("ketting_games", "Rooms that ended", ["game", "reason"])
REFUSALS = Counter("ketting_refusals", "Error replies, and connections turned away", ["code"])
COMMIT_SECONDS = Histogram("ketting_commit_seconds", "Time to store a batch", buckets=_SECONDS)
LOOP_LAG_SECONDS = Histogram("ketting_loop_lag_seconds", "How late timers run", buckets=_SECONDS)
