"""What is stored of a league. The structs and the statuses are stored formats."""

from enum import StrEnum, auto
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from ketting.protocol.leagues import Outcome
from ketting.protocol.settings import LeagueSettings


class LeaguePlan(Struct):
    title: str
    terms: LeagueSettings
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
    without: list[str] = []  # the entrants whose versions need not be built first
    # Swiss rounds are drawn without those who are out.
    missed: dict[str, int] = {}  # how many, by entrant
    spared: int = 0  # how many games that has saved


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

    def is_late(self, version: "StoredVersion") -> bool:
        """Whether it came in by late entry, and no later deadline has made up for that."""
        return version.late and self.deadline is not None and version.submitted_at > self.deadline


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


class Moment(NamedTuple):
    """The time, by which to give and judge leases."""

    now: int
    lease_ms: int

    def lease(self, key: str) -> JobLease:
        return JobLease(key, self.now + self.lease_ms)

    @property
    def horizon(self) -> int:
        """A lease beyond this was given before the clock was set back. Nodes may differ a bit."""
        return self.now + 2 * self.lease_ms

    def holds(self, lease: JobLease) -> bool:
        return self.now < lease.until <= self.horizon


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
    late: bool = False  # by the deadline of that time
    language: str | None = None
    fingerprint: str | None = None  # of its code, as a worker found it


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
    given_up: int = 0  # a bit for each seat that the lease's job had no entry for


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
        """The versions that are still to be built, oldest first."""
        waiting = (each for each in self.versions.values() if each.build is Build.WAITING)
        own = (version for version in waiting if self.takes_part(version.seat))
        return sorted(own, key=lambda version: version.seat.version)

    def being_built(self, moment: Moment) -> set[str]:
        """The entrants with a version that a worker is at."""
        return {each.seat.entrant for each in self.waiting() if moment.holds(each.lease)}

    def takes_part(self, seat: Contender) -> bool:
        return seat.entrant in self.entrants and not self.entrants[seat.entrant].is_out
