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
_Word = Annotated[str, Meta(pattern=r"^[ -~]{1,40}\Z", max_length=40)]


class CreateLeague(Request):
    """Open a league as its organiser. The same player and `key` get the same one again."""

    reply = "league"

    title: str = ""
    settings: dict[str, Any] = {}
    boards: list[list[str]] = []  # each a list of rows
    deadline: int | None = None  # milliseconds since 1970
    roster: list[str] = []
    co_organisers: list[str] = []
    late_entry: bool = False
    key: str | None = None
    group: str | None = None
    student_ids: list[str | None] = []  # by the lines of `roster`


class ListLeagues(Request):
    """List the newest 200 that you organise or handed in to."""

    reply = "leagues"


class LeagueRequest(Request):
    league: str


class ChangeLeague(LeagueRequest):
    """An organiser changes a league. What is left out stays as it is."""

    reply = "league"

    deadline: int | None = None  # 0 for none
    roster: list[str] | None = None
    co_organisers: list[str] | None = None
    remove: str | None = None  # a name, as `readmit` is
    readmit: str | None = None
    late_entry: bool | None = None
    title: str | None = None
    student_ids: list[str | None] = []  # by the lines of `roster`
    reopen: bool = False
    discard_final: bool = False  # which reopening needs once the final has results


class StartFinal(LeagueRequest):
    """An organiser closes a league and starts its final. A second one only adds to `without`."""

    reply = "league"

    rounds: int | None = None
    swiss: bool = False
    #: The entrants for whose stuck versions it need not wait.
    without: Annotated[list[str], Meta(max_length=1000)] = []


class GetLeague(LeagueRequest, tag="league"):
    """Get a league. With `notify`, one `list_changed` follows its next change."""

    reply = "league"

    notify: bool = False


class GetLeagueResults(LeagueRequest, tag="league_results"):
    """An organiser gets the rows to grade from."""

    reply = "league_results"


class Submit(LeagueRequest):
    """Hand in a file as your next version.

    It comes in pieces that share a new `key`, and any may be sent again. All but the last have
    45,000 bytes and `more`, and get `ok`.
    """

    reply = "submitted", "ok"

    key: _Key
    file: str  # its name
    data: str  # in base64
    offset: int = 0
    more: bool = False


class GetVersions(LeagueRequest, tag="versions"):
    """List an entrant's versions, newest first."""

    reply = "versions"

    name: str
    version: _Count | None = None  # only this one, with its log


class Download(LeagueRequest):
    """Its author or an organiser gets a piece of a file that was handed in."""

    reply = "piece"

    entry: str
    offset: _Count = 0


class GetLeagueGames(LeagueRequest, tag="league_games"):
    """List a league's games, or one entrant's, newest first."""

    reply = "league_games"

    name: str | None = None
    after: str | None = None


class GetLeagueGame(LeagueRequest, tag="league_game"):
    """Get one game, with its replay and its logs."""

    reply = "league_replay"

    number: _Count


class GetLeagueReview(LeagueRequest, tag="league_review"):
    """As `review`, of a league's game."""

    reply = "league_review"

    number: _Count
    after: int = 0


class LeaguePlayOn(LeagueRequest):
    """As `play_on`, in a league's game and in the mover's seat."""

    reply = "snapshot"

    number: _Count
    turn: int
    level: str | None = None
    key: _Key | None = None
    move: tuple[int, int] | None = None  # to be played in that turn first


class LeagueRow(Struct, gc=False):
    name: str
    place: int | None
    points: float
    games: int
    wins: int
    crashes: int
    timeouts: int
    illegal: int
    problem: str | None  # without its cause, except for its author and the organisers
    version: int
    rating: int | None
    margin: int | None
    status: str  # `playing`, `waiting`, `failed` or `removed`
    latest: int  # their newest version
    listed_as: str | None = None  # on the roster; only for that entrant and the organisers
    score: float | None = None
    byes: int = 0  # in the final, as the next two are
    bye_points: float = 0  # which `points` includes
    tiebreak: float | None = None


class HandIn(Struct, gc=False):
    """Whether the server would take the asker's entry now. If not, the rest is its `error`'s."""

    open: bool
    late: bool = False
    until: int | None = None
    left_ms: int | None = None  # by the server's clock
    message: str | None = None
    reason: str | None = None
    args: dict[str, str | int] = {}


class Unbuilt(Struct, gc=False):
    """An entrant's newest version that a final waits for. Without it, version `instead` plays."""

    name: str
    version: int
    instead: int | None
    problem: str | None
    stuck: bool  # workers have tried it and could not, and none is at it now


class League(Reply):
    """A league as it is, as far as the asker may see it."""

    league: str
    title: str
    status: str  # `open`, `closed` while the final waits for builds, `final` or `over`
    organiser: str
    co_organisers: list[str]
    settings: dict[str, Any]
    boards: list[tuple[str, ...]]
    deadline: int | None
    late_entry: bool
    roster_size: int
    games: int  # how many were played; from the final's start, how many of its `total`
    total: int | None
    working: bool  # whether a worker is there
    rows: list[LeagueRow]
    group: str | None = None
    hand_in: HandIn | None = None
    unbuilt: list[Unbuilt] = []  # only for the organisers


class LeagueResult(Struct, kw_only=True, gc=False):
    """A student's row to grade from. `player` is nil for one who handed in nothing."""

    place: int | None = None
    name: str
    student_id: str | None = None
    points: float = 0
    score: float | None = None
    tiebreak: float | None = None
    games: int = 0
    wins: int = 0
    byes: int = 0
    bye_points: float = 0
    crashes: int = 0
    timeouts: int = 0
    illegal: int = 0
    language: str | None = None
    late: bool = False
    same_as: str | None = None
    problem: str | None = None
    version: int | None = None
    latest: int | None = None
    note: str | None = None  # which version played, and why
    rating: int | None = None
    margin: int | None = None
    listed_as: str | None = None
    player: str | None = None


class LeagueResults(Reply):
    """A row for each student, as in the league's export."""

    rows: list[LeagueResult]


class LeagueSummary(Struct, gc=False):
    league: str
    title: str
    status: str
    organiser: str
    deadline: int | None


class Leagues(Reply):
    """The leagues that you organise or handed in to."""

    leagues: list[LeagueSummary]


class Submitted(Reply):
    """The file is stored, as this version."""

    version: int


class Version(Struct, gc=False):
    version: int
    status: str  # `waiting`, `good`, `failed` or `skipped`
    submitted_at: int
    games: int
    rating: int | None
    margin: int | None
    #: An id, while the file is kept. This and the rest are only for its author and the organisers.
    entry: str | None = None
    file: str | None = None
    problem: str | None = None
    log: str | None = None
    late: bool = False


class Versions(Reply):
    """An entrant's versions."""

    name: str
    versions: list[Version]


class Piece(Reply):
    """A piece of a file, in base64. With `more`, ask again from where it ends."""

    file: str
    data: str
    more: bool


class Outcome(Struct, gc=False):
    """How one seat did in one game."""

    place: Annotated[int, Meta(ge=0, le=9)]  # 0 for a forfeit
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
    """A page of a league's games."""

    games: list[LeagueGame]
    next: str | None


class LeagueReplay(Reply):
    """One game of a league."""

    game: LeagueGame
    replay: str | None  # the text of its file; nil above 512 KiB
    logs: list[str | None]  # by seat; nil where it is not for you


class LeagueReview(Reply):
    """The turns of a league's game that the engine has judged so far."""

    turns: list[ReviewedTurn]
    accuracy: list[float | None] | None = None


# For workers


class ClaimJob(LeagueRequest):
    """A worker, which has an organiser's name, takes a job under a new `key` of its own.

    Only the last claim's report counts, and a game's not if an entrant has left or returned since.
    """

    reply = "job"

    key: _Key
    unable: Annotated[list[str], Meta(max_length=1000)] = []  # the entries that it can't build
    eager: bool = False  # also games that the ratings don't need


class RenewJob(LeagueRequest):
    """A worker keeps its job, or gives it back.

    Send it within every `job_lease_ms`, or the job goes to another.
    """

    reply = "ok"

    key: _Key
    release: bool = False


class ReportBuild(LeagueRequest):
    """A worker says whether an entry could be built."""

    reply = "ok"

    entry: str
    problem: Annotated[str, Meta(min_length=1, max_length=MAX_PROBLEM)] | None = None
    log: str = ""
    unable: bool = False  # the problem is this machine's
    key: _Key | None = None  # by default, that of this connection's claim
    language: _Word | None = None
    fingerprint: _Key | None = None  # the same for entries with the same code, for `same_as`


class ReportGame(LeagueRequest):
    """A worker says how a game went.

    The replay is sent as for `read_puzzles`, with the rest in the last piece. A report's logs take
    up to 40,000 bytes.
    """

    reply = "counted", "ok"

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
    """A game, a build (one seat and no `number`), or nothing to do now (no `seats`)."""

    status: str
    seats: list[JobSeat] = []
    number: int | None = None
    board: int = 0  # from 0
    seed: int = 0


class Counted(Reply):
    """Whether the game that was reported counts."""

    counted: bool
