"""The server's limits. Each is far above what real use needs; 0 lifts a rate or a count."""

from collections.abc import Iterable
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from ketting.durations import read_duration
from ketting.errors import InvalidInput
from ketting.protocol.codec import MAX_FRAME_BYTES, MAX_NESTING
from ketting.text import quoted


class _Rates(Struct, frozen=True):
    """The limits that `--no-rate-limits` lifts."""

    requests_per_second: int = 100
    request_burst: int = 2_000
    load_percent: int = 25
    chat_per_minute: int = 20
    connections: int = 20_000
    connections_per_address: int = 2_000
    new_names_per_hour: int = 600
    new_rooms_per_minute: int = 600
    guesses_per_minute: int = 30
    address_guesses_per_minute: int = 300
    rooms: int = 100_000
    rooms_per_player: int = 200
    stored_rooms_per_player: int = 100_000
    queues_per_player: int = 32
    walkouts_per_day: int = 2
    challenges_per_player: int = 30
    unanswered_challenges_per_day: int = 5
    rated_challenges_per_day: int = 5
    blocks_per_player: int = 200
    reports_per_day: int = 10
    address_reports_per_hour: int = 60
    push_browsers_per_player: int = 5
    pushes_per_hour: int = 600
    changes_per_room: int = 2_000
    answers_per_race: int = 2_000
    rooms_per_connection: int = 1_000
    tournaments_per_player: int = 20
    running_tournaments_per_player: int = 20
    stored_tournaments_per_player: int = 1_000
    groups_per_player: int = 100
    leagues_per_player: int = 100
    games_per_league: int = 50_000
    entry_bytes_per_player: int = 64 * 2**20
    league_bytes_per_hour: int = 2**30
    upload_bytes: int = 256 * 2**20
    upload_bytes_per_address: int = 16 * 2**20
    spectators: int = 2_000
    watchers_per_address: int = 1_000
    house_seats_per_player: int = 64
    house_seats_per_address: int = 150
    house_seats: int = 200
    reviews_per_player: int = 4
    reviews_per_address: int = 60
    reviews: int = 200


class Limits(_Rates, frozen=True):
    frame_bytes: int = MAX_FRAME_BYTES
    nesting: int = MAX_NESTING
    output_bytes: int = 2 * 2**20
    entry_bytes: int = 8 * 2**20
    job_lease_ms: int = 10_000
    handshake_ms: int = 10_000
    hello_ms: int = 10_000
    ping_ms: int = 20_000
    abandon_ms: int = 30 * 60_000
    abandon_private_ms: int = 7 * 86_400_000
    challenge_ms: int = 7 * 86_400_000

    def without_rates(self) -> Self:
        return replace(self, **dict.fromkeys(_Rates.__struct_fields__, 0))

    def changed(self, assignments: Iterable[str]) -> Self:
        """The limits with each `name=value` applied."""
        changes = {}
        for assignment in assignments:
            name, _, value = assignment.replace("-", "_").partition("=")
            if name not in self.__struct_fields__:
                known = ", ".join(self.__struct_fields__)
                raise InvalidInput(f"there is no limit {quoted(name)}; there are {known}")
            least = 0 if name in _Rates.__struct_fields__ else 1
            most = {"nesting": 100, "output_bytes": 2**30, "load_percent": 100}.get(name, 10**12)
            if name.endswith("_ms") and not value.isdecimal():
                value = str(read_duration(assignment.partition("=")[2], least, most))
            if not (value.isdecimal() and len(value) < 20 and least <= int(value) <= most):
                raise InvalidInput(f"write {name}=N, with a whole number from {least} to {most}")
            changes[name] = int(value)
        return replace(self, **changes)


def within(count: int, limit: int) -> bool:
    """Whether there is room for one more."""
    return not limit or count < limit
