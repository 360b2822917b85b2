"""What `/metrics` reports."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

AVAILABLE = Gauge("ketting_available", "1 while moves can be stored")
CONNECTIONS = Gauge("ketting_connections", "Open websocket connections")
ROOMS = Gauge("ketting_rooms", "Unfinished rooms that this process runs")
AUDIENCES = Gauge("ketting_watched_rooms", "Rooms that a connection of this process is in")
CLOCKS = Gauge("ketting_clocks", "Timers of rooms")
TASKS = Gauge("ketting_tasks", "Tasks on the event loop")
MOVES = Counter("ketting_moves", "Moves and answers taken")
GAMES = Counter("ketting_games", "Rooms that ended", ["game", "reason"])
REFUSALS = Counter("ketting_refusals", "Error replies, and connections turned away", ["code"])
COMMIT_SECONDS = Histogram("ketting_commit_seconds", "Time to store a batch", buckets=_SECONDS)
LOOP_LAG_SECONDS = Histogram("ketting_loop_lag_seconds", "How late timers run", buckets=_SECONDS)
