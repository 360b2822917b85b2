"""What a server answers. `snapshot` and `standings` also come unasked, without an `id`."""

from typing import TYPE_CHECKING, Any

from msgspec import Struct

from ketting.chain import Result
from ketting.chain.review import ReviewedTurn
from ketting.protocol.events import Event, State
from ketting.protocol.message import Message, Player
from ketting.puzzles import Puzzle

if TYPE_CHECKING:
    AnyEvent = Event
else:
    AnyEvent = Any  # the codec reads each by its own type


def can_count(result: Result | None) -> bool:
    """Whether a game that was opened as rated still is. That takes two players with a place."""
    return result is None or len(result.places) > 1


class Reply(Message, kw_only=True):
    id: int | None = None


class Ok(Reply):
    room: str | None = None


class Error(Reply):
    code: str
    message: str
    room: str | None = None
    retry_ms: int | None = None
    reason: str | None = None  # one of `ketting.reasons`
    args: dict[str, str | int] | None = None


class Welcome(Reply):
    """For a visitor, the name and the token are empty."""

    name: str
    token: str
    rooms: list[str]
    limits: dict[str, int]
    public_url: str | None = None
    house_bots: tuple[str, ...] = ()
    maps: dict[str, tuple[str, ...]] = {}
    needs_password: bool = False
    version: str | None = None


class RatingChange(Struct, frozen=True, gc=False):
    before: int
    after: int


class RoomSummary(Struct, gc=False):
    room: str
    game: str
    status: str
    seats: int
    players: tuple[Player, ...]
    host: str
    settings: dict[str, Any]
    private: bool = False
    rated: bool = False
    reserved: bool = False  # its seats are kept for certain players
    result: Result | None = None
    ended_at: int | None = None  # milliseconds since 1970
    changes: tuple[RatingChange, ...] = ()  # by seat, after a rated game
    host_left: bool = False
    lesson: bool = False
    title: str = ""
    opened_at: int | None = None
    group: str | None = None
    removed: tuple[str, ...] = ()  # whom the host has removed
    points: tuple[float | None, ...] = ()  # by seat, after a game of a group

    def __post_init__(self) -> None:
        self.rated = self.rated and can_count(self.result)


class Rooms(Reply):
    rooms: list[RoomSummary]
    next: str | None


class ListChanged(Message):
    """Comes once after a `list` with `notify`, when a public room has changed."""


class Snapshot(Reply):
    room: str
    seq: int
    game: str
    status: str
    settings: dict[str, Any]
    host: str
    players: tuple[Player, ...]
    seat: int
    state: State | None
    result: Result | None
    attempts_left: int | None
    best: Any
    online: list[str]
    chat: bool
    private: bool
    auto_start: bool
    rated: bool
    tournament: str | None = None
    host_left: bool = False  # `host` has gone, and nobody has taken over
    lineup: tuple[str, ...] = ()  # if any, the players for whom the seats are kept
    lesson: bool = False
    own_puzzles: bool = False
    among_equals: bool = False  # no player has a host's powers over another
    title: str = ""
    opened_at: int | None = None  # milliseconds since 1970
    group: str | None = None
    removed: tuple[str, ...] = ()  # by the host; in a race, they stay among the `players`


class Judged(Reply):
    room: str
    miss: int | float
    attempts_left: int | None


class RoundResult(Struct, gc=False):
    """One player's best answer in one round."""

    name: str
    round: int
    answer: Any
    miss: int | float | None
    attempts: int
    took_ms: int | None
    points: int


class Results(Reply):
    room: str
    rows: list[RoundResult]
    next: str | None


class Puzzles(Reply):
    puzzles: list[Puzzle]
    words: list[str] = []
    unsolvable: list[int] = []  # tables, from 1
    unsure: list[int] = []


class ProjectorLink(Reply):
    room: str
    link: str


class Projector(Reply):
    room: str
    listed_as: dict[str, str]  # of the room's players who are members of its group


class QrCode(Reply):
    rows: list[str]


class Review(Reply):
    room: str
    turns: list[ReviewedTurn]
    accuracy: list[float | None] | None = None  # comes with the last turn


class Hint(Reply):
    room: str
    turn: int
    x: int
    y: int
    chance: float


class Events(Reply):
    room: str
    events: list[AnyEvent]
    more: bool
    game: str | None = None


class ChatLine(Struct, gc=False):
    name: str
    text: str


class Chat(Reply):
    room: str
    muted: list[str]
    said_after: list[ChatLine]
    said: list[ChatLine] = []  # before the end, and only with `whole`


class Offers(Reply):
    room: str
    names: list[str]


class Rating(Struct, gc=False):
    name: str
    bot: bool
    rating: int
    games: int
    provisional: bool
    rank: int = 0  # equal ratings share it


class Ratings(Reply):
    ratings: list[Rating]
    next: str | None


class Rated(Reply):
    room: str
    changes: tuple[RatingChange, ...]


class Standing(Struct, gc=False):
    place: int
    name: str
    bot: bool
    points: float
    tiebreak: float
    wins: int
    games: int
    forfeits: int
    byes: int
    status: str = "in"
    crashes: int = 0
    timeouts: int = 0
    illegal: int = 0
    mean_ms: int | None = None
    longest_ms: int | None = None


class Fixture(Struct, gc=False):
    """One game of a tournament. `places` goes with `names`, and is 0 for a no-show."""

    round: int
    names: tuple[str, ...]
    room: str | None = None
    places: tuple[int, ...] | None = None


class Standings(Reply):
    tournament: str
    title: str
    game: str
    status: str
    organiser: str
    settings: dict[str, Any]
    rounds: int | None
    played: int
    total: int
    rows: list[Standing]
    playing: list[Fixture]
    ending: str | None = None
    rated: bool = True
    swiss: bool = False
    late_entry: bool = False
    roster_size: int = 0
    co_organisers: list[str] = []
    starts_at: int | None = None
    show_up_ms: int = 15_000
    expected_games: int | None = None
    expected_ms: int | None = None
    group: str | None = None


class TournamentsChanged(Message):
    """Comes once after a `list_tournaments` with `notify`, when you have entered one."""


class RosterColumn(Struct, gc=False):
    heading: str
    sample: str


class Roster(Reply):
    names: list[str]
    ids: list[str | None] = []
    columns: list[RosterColumn] = []
    name_columns: list[int] = []
    id_column: int | None = None


class TournamentSummary(Struct, gc=False):
    tournament: str
    title: str
    game: str
    status: str
    organiser: str
    entrants: int
    entered: bool  # whether the asker did
    ending: str | None = None
    starts_at: int | None = None
    group: str | None = None


class Tournaments(Reply):
    tournaments: list[TournamentSummary]
    next: str | None


class Fixtures(Reply):
    tournament: str
    fixtures: list[Fixture]
    next: str | None


class Account(Struct, gc=False):
    name: str
    bot: bool
    banned: bool
    created_at: int


class Players(Reply):
    players: list[Account]
    next: str | None


class NewToken(Reply):
    name: str
    token: str
