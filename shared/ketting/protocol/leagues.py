"""The messages of leagues, in which programs are handed in, and workers play them."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from ketting.chain.review import ReviewedTurn
from ketting.protocol.replies import Reply
from ketting.protocol.requests import Request

#: Of a file, before base64.
PIECE_BYTES = 45_000
MAX_REPLAY_BYTES = 2**19
MAX_PROBLEM = 300
#: In UTF-8: a build's log, and the logs of one game together.
MAX_LOG_BYTES = 40_000

_Count = Annotated[int, Meta(ge=0, le=10**10)]
_Key = Annotated[str, Meta(pattern=r"^[\w-]{1,64}\Z", max_length=64)]


class CreateLeague(Request):
    title: str = ""
    settings: dict[str, Any] = {}
    boards: list[list[str]] = []
    deadline: int | None = None  # milliseconds since 1970
    roster: list[str] = []
    co_organisers: list[str] = []
    late_entry: bool = False
    key: str | None = None
    group: str | None = None


class ListLeagues(Request):
    """Those that you organise or handed in to, newest first."""


class LeagueRequest(Request):
    league: str


class ChangeLeague(LeagueRequest):
    """What is left out stays as it is."""

    deadline: int | None = None  # 0 for none
    roster: list[str] | None = None
    co_organisers: list[str] | None = None
    remove: str | None = None
    readmit: str | None = None
    late_entry: bool | None = None


class StartFinal(LeagueRequest):
    rounds: int | None = None
    swiss: bool = False


class GetLeague(LeagueRequest, tag="league"):
    notify: bool = False


class Submit(LeagueRequest):
    """Comes in pieces with one key, all but the last with `more`."""

    key: _Key
    file: str
    data: str  # in base64
    offset: int = 0
    more: bool = False


class GetVersions(LeagueRequest, tag="versions"):
    name: str
    version: _Count | None = None  # only this one, with its log


class Download(LeagueRequest):
    entry: str
    offset: _Count = 0


class GetLeagueGames(LeagueRequest, tag="league_games"):
    name: str | None = None
    after: str | None = None


class GetLeagueGame(LeagueRequest, tag="league_game"):
    number: _Count


class GetLeagueReview(LeagueRequest, tag="league_review"):
    number: _Count
    after: int = 0


class LeaguePlayOn(LeagueRequest):
    number: _Count
    turn: int
    level: str | None = None
    key: _Key | None = None


class LeagueRow(Struct, gc=False):
    name: str
    place: int | None
    points: float
    games: int
    wins: int
    crashes: int
    timeouts: int
    illegal: int
    problem: str | None
    version: int
    rating: int | None
    margin: int | None
    status: str
    latest: int
    listed_as: str | None = None


class League(Reply):
    league: str
    title: str
    status: str
    organiser: str
    co_organisers: list[str]
    settings: dict[str, Any]
    boards: list[tuple[str, ...]]
    deadline: int | None
    late_entry: bool
    roster_size: int
    games: int
    total: int | None
    working: bool
    rows: list[LeagueRow]
    group: str | None = None


class LeagueSummary(Struct, gc=False):
    league: str
    title: str
    status: str
    organiser: str
    deadline: int | None


class Leagues(Reply):
    leagues: list[LeagueSummary]


class Submitted(Reply):
    version: int


class Version(Struct, gc=False):
    version: int
    status: str
    submitted_at: int
    games: int
    rating: int | None
    margin: int | None
    # The rest is for its author and the organisers.
    entry: str | None = None
    file: str | None = None
    problem: str | None = None
    log: str | None = None


class Versions(Reply):
    name: str
    versions: list[Version]


class Piece(Reply):
    file: str
    data: str
    more: bool


class Outcome(Struct, gc=False):
    """How one seat did in one game."""

    place: Annotated[int, Meta(ge=1, le=9)]
    crashes: _Count = 0
    timeouts: _Count = 0
    illegal: _Count = 0
    turns: _Count = 0
    total_ms: _Count = 0
    longest_ms: _Count = 0


class LeagueGame(Struct, gc=False):
    """The lists are by seat. `round` is the final's, and 0 before it."""

    number: int
    round: int
    names: list[str]
    versions: list[int]
    outcomes: list[Outcome]
    ended_at: int


class LeagueGames(Reply):
    games: list[LeagueGame]
    next: str | None


class LeagueReplay(Reply):
    game: LeagueGame
    replay: str | None
    logs: list[str | None]


class LeagueReview(Reply):
    turns: list[ReviewedTurn]
    accuracy: list[float | None] | None = None


# For workers


class ClaimJob(LeagueRequest):
    key: _Key
    unable: Annotated[list[str], Meta(max_length=1000)] = []
    eager: bool = False


class RenewJob(LeagueRequest):
    key: _Key
    release: bool = False


class ReportBuild(LeagueRequest):
    entry: str
    problem: Annotated[str, Meta(min_length=1, max_length=MAX_PROBLEM)] | None = None
    log: str = ""
    unable: bool = False


class ReportGame(LeagueRequest):
    """The replay comes in pieces, and the last request has the rest."""

    key: _Key
    number: _Count
    outcomes: Annotated[list[Outcome], Meta(max_length=9)] = []
    logs: Annotated[list[str], Meta(max_length=9)] = []
    data: str = ""
    offset: int = 0
    more: bool = False


class JobSeat(Struct, gc=False):
    """Without an `entry`, the seat is given up."""

    name: str
    version: int
    entry: str | None


class Job(Reply):
    """A build has one seat and no `number`. Without seats, there is nothing to do now."""

    status: str
    seats: list[JobSeat] = []
    number: int | None = None
    board: int = 0
    seed: int = 0


class Counted(Reply):
    counted: bool
