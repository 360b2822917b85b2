"""A few figures for the operator, whose proxy may keep `/metrics` from the outside."""

from collections.abc import Sized

from prometheus_client import Histogram

from ketting.protocol.moderation import GetHealth, Health
from ketting_server import metrics
from ketting_server.sessions.call import Call
from ketting_server.sessions.routes import Order, Route, Routes
from ketting_server.store.database import Database, now_ms
from ketting_server.store.store import Store

_COUNTED = {
    "players": "players",
    "rooms": "rooms WHERE ended_at IS NULL",
    "reports": "reports",
    "nodes": "nodes",
}


class HealthHandlers:
    def __init__(self, store: Store, sessions: Sized) -> None:
        self._store = store
        self._sessions = sessions
        self._started_at = now_ms()
        self.routes: Routes = {GetHealth: Route(self._get, Order.READ)}

    async def _get(self, call: Call, request: GetHealth) -> Health:
        return Health(
            **await self._store.slow_reader.read(_counts),
            started_at=self._started_at,
            connections=len(self._sessions),
            moves=metrics.MOVES.count,
            commit_ms=_mean_ms(metrics.COMMIT_SECONDS),
            lag_ms=_mean_ms(metrics.LOOP_LAG_SECONDS),
        )


def _counts(db: Database) -> dict[str, int]:
    return {what: db.value(f"SELECT count(*) FROM {rows}") for what, rows in _COUNTED.items()}


def _mean_ms(seconds: Histogram) -> float:
    [series] = seconds.collect()
    totals = {sample.name.rpartition("_")[2]: sample.value for sample in series.samples}
    return round(1000 * totals["sum"] / max(totals["count"], 1), 2)
