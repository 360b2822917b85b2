"""What is stored of a league. The structs and the statuses are stored formats."""

from enum import StrEnum, auto
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from ketting.protocol.leagues import Outcome

_Time = Annotated[int, Meta(ge=1, le=86_400_000)]
_Reserve = Annotated[int, Meta(ge=0, le=86_400_000)]


class Terms(Struct, forbid_unknown_fields=True):
    """How workers play the games: as the arena's options of the same names have it."""

    seats: int = 2
    move_ms: _Time = 1000
    think_ms: _Time | None = None
    bank_ms: _Reserve = 0
    increment_ms: _Reserve = 0
    start_ms: _Time | None = None
    memory_mb: Annotated[int, Meta(ge=16, le=2**20)] = 512
    walls: Annotated[int, Meta(ge=0, le=50)] = 0
    opening: Annotated[int, Meta(ge=0, le=1000)] = 2


class LeaguePlan(Struct):
    title: str
    terms: Terms
    boards: Annotated[list[tuple[str, ...]], Meta(min_length=1)]  # which take turns
    late_entry: bool = False

    @property
    def seats(self) -> int:
        return self.terms.seats


class LeagueStage(StrEnum):
    OPEN = auto()
    CLOSED = auto()  # the final waits for the last builds
    FINAL = auto()
    OVER = auto()


class Contender(Struct, frozen=True, array_like=True, gc=False):
    """One entrant's version. It has no name, so that a change of name touches no game."""

    entrant: str
    version: int


class Final(Struct):
    """A league's final. `field` is empty, and `rounds` may be None, until the builds are done."""

    swiss: bool
    rounds: int | None
    seed: int
    field: list[Contender] = []  # the best rated first
    drawn: int = 0  # how many rounds


class StoredLeague(NamedTuple):
    code: str
    organiser: str
    co_organisers: list[str]
    stage: LeagueStage
    plan: LeaguePlan
    deadline: int | None
    final: Final | None
    revision: int  # rises with every change that shows
    games: int  # how many have been played before the final
    worked_at: int  # when a worker last asked for a job
    group: str | None = None


class Author(NamedTuple):
    id: str
    name: str
    listed_as: str | None  # their name on the roster
    is_out: bool  # removed, banned or out of the group
    latest: int  # their newest version; 0 while the first is on its way
    playing: int  # their newest good version, or 0


class Elo(NamedTuple):
    mean: float = 1500
    deviation: float = 350


class VersionTally(Struct, array_like=True, gc=False):
    games: int = 0
    points: float = 0
    wins: int = 0
    crashes: int = 0
    timeouts: int = 0
    illegal: int = 0


class Build(StrEnum):
    UPLOADING = auto()
    WAITING = auto()
    GOOD = auto()
    FAILED = auto()
    SKIPPED = auto()  # a later version was good before this one had its turn


class JobLease(NamedTuple):
    """A worker's hold on a job, under a key of its own choice."""

    key: str | None = None
    until: int = 0


class StoredVersion(NamedTuple):
    entry: str  # its id, and that of its file
    seat: Contender
    build: Build
    file: str
    size: int  # 0 once the file has been deleted
    submitted_at: int
    problem: str | None
    rating: Elo
    tally: VersionTally  # of the games before the final
    lease: JobLease


class StoredGame(NamedTuple):
    """A game, which is a job until it has `outcomes`. `round` is the final's, and 0 before it."""

    number: int
    round: int
    board: int
    seed: int
    seats: list[Contender]
    outcomes: list[Outcome] | None = None
    ended_at: int = 0
    lease: JobLease = JobLease()


class Field(NamedTuple):
    """The entrants by id, with each one's newest version, good version and those that wait."""

    entrants: dict[str, Author]
    versions: dict[Contender, StoredVersion]

    def playing(self) -> list[StoredVersion]:
        seats = (
            Contender(each.id, each.playing) for each in self.entrants.values() if not each.is_out
        )
        return [self.versions[seat] for seat in seats if seat in self.versions]

    def waiting(self) -> list[StoredVersion]:
        waiting = (each for each in self.versions.values() if each.build is Build.WAITING)
        return [version for version in waiting if self.takes_part(version.seat)]

    def takes_part(self, seat: Contender) -> bool:
        return seat.entrant in self.entrants and not self.entrants[seat.entrant].is_out
