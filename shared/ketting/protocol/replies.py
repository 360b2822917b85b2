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


def can_count(result: Result | None, unrated: tuple[int, ...] = ()) -> bool:
    """Whether a game that was opened as rated still is. That takes two players with a place."""
    return result is None or len(result.places) - len(unrated) > 1


class Reply(Message, kw_only=True):
    id: int | None = None


class Ok(Reply):
    """The request took effect. It is only sent for a request with an `id`."""

    room: str | None = None


class Error(Reply):
    """The request was refused, and changed nothing; after `unavailable`, nobody knows yet.

    `message` is English for a person. To translate it, use `reason` and its `args`. For a file,
    those also say where the fault is, by `table`, `line`, `row`, `column` or `item`.
    """

    code: str
    message: str
    room: str | None = None
    retry_ms: int | None = None
    reason: str | None = None  # a stable key for the exact cause
    args: dict[str, str | int] | None = None


class Welcome(Reply):
    """You are signed in. For a visitor, the name and the token are empty."""

    name: str
    token: str
    rooms: list[str]  # the unfinished ones where you have a seat
    limits: dict[str, int]
    public_url: str | None = None  # an invitation is `PUBLIC_URL/?room=ID`
    house_bots: tuple[str, ...] = ()  # the levels for `add_bot`
    maps: dict[str, tuple[str, ...]] = {}  # the rows of the built-in ones, by name
    needs_password: bool = False  # a new name needs one, which this connection has not given
    version: str | None = None  # the server's release
    bot: bool = False  # the name is a bot's, and not only this connection


class RatingChange(Struct, frozen=True, gc=False):
    before: int
    after: int


class RoomSummary(Struct, gc=False):
    room: str
    game: str
    status: str  # `waiting`, `playing` or `over`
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
    challenge: bool = False
    invited: tuple[str, ...] = ()  # who have yet to accept it, or hadn't when it closed
    unrated: tuple[int, ...] = ()  # the seats that went before their first move
    mover: str | None = None  # the name whose turn it is
    deadline: int | None = None  # of that turn or of the challenge, in milliseconds since 1970
    out: tuple[int, ...] = ()  # the seats that are out, while the others take turns
    own_puzzles: bool = False

    def __post_init__(self) -> None:
        self.rated = self.rated and can_count(self.result)


class Rooms(Reply):
    """A page of rooms."""

    rooms: list[RoomSummary]
    next: str | None
    now: int | None = None  # with any `deadline`: the server's date, as yours may be wrong


class ListChanged(Message):
    """Comes once after a request with `notify`, when what that gave has changed."""


class Snapshot(Reply):
    """A room as it is. The events after its `seq` follow.

    It also comes unasked, without an `id`, when the queue or a tournament has a room for you, and
    as a `recap`.
    """

    room: str
    seq: int  # the last event that it includes, those of its own request too
    game: str
    status: str  # `waiting`, `playing` or `over`
    settings: dict[str, Any]
    host: str
    players: tuple[Player, ...]  # by seat
    seat: int  # yours, from 1; or 0
    state: State | None  # nil until the start
    result: Result | None  # nil until the end
    attempts_left: int | None  # yours, in this round of a race
    best: Any  # your best answer in this round of a race
    online: list[str]  # the names of the players who are connected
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
    challenge: bool = False  # by its host, of the others in its `lineup`
    unrated: tuple[int, ...] = ()  # the seats that went before their first move
    recap: bool = False  # above 64 seats, it stands for the events that you weren't sent


class Judged(Reply):
    """How far an answer is off. A `miss` of 0 solves the puzzle."""

    room: str
    miss: int | float
    attempts_left: int | None


class RoundResult(Struct, gc=False):
    """One player's best answer in one round."""

    name: str
    round: int
    answer: Any  # nil without one, as `miss` and `took_ms` then are
    miss: int | float | None
    attempts: int
    took_ms: int | None  # how long the round had been open when it came; nil if that was not stored
    points: int


class Results(Reply):
    """A page of a race's answers. A latecomer has no rows for the rounds that they missed."""

    room: str
    rows: list[RoundResult]
    next: str | None


class Puzzles(Reply):
    """Puzzles and words, for the settings of those names."""

    puzzles: list[Puzzle]
    words: list[str] = []
    unsolvable: list[int] = []  # the tables that have no solution, from 1
    unsure: list[int] = []  # those where a short search could not tell


class ProjectorLink(Reply):
    """The secret that `open_projector` takes."""

    room: str
    link: str


class Projector(Reply):
    """The room that this connection may now watch."""

    room: str
    listed_as: dict[str, str]  # of the room's players who are members of its group


class QrCode(Reply):
    """A QR code as rows of digits: `1` is dark, and there is no margin."""

    rows: list[str]


class Review(Reply):
    """The turns that the engine has judged so far."""

    room: str
    turns: list[ReviewedTurn]
    accuracy: list[float | None] | None = None  # comes with the last turn


class Hint(Reply):
    """The engine's move, with the chance of winning after it."""

    room: str
    turn: int
    x: int
    y: int
    chance: float


class Events(Reply):
    """A page of a room's history. With `more`, ask again after the last `seq`."""

    room: str
    events: list[AnyEvent]
    more: bool
    game: str | None = None


class ChatLine(Struct, gc=False):
    name: str
    text: str


class Chat(Reply):
    """Who is muted, and the last 200 lines since the game's end."""

    room: str
    muted: list[str]
    said_after: list[ChatLine]
    said: list[ChatLine] = []  # the last 1,000 before the end, and only with `whole`


class Offers(Reply):
    """Who is waiting for a room's rematch."""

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
    """A page of the leaderboard."""

    ratings: list[Rating]
    next: str | None


class Rated(Reply):
    """The ratings before and after a game, by seat; none unless it has been rated."""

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
    #: `in`, `paused` (missed a game), `absent` (stayed away too long), `withdrawn` or `removed`
    #: (disqualified or banned, with `place` 0).
    status: str = "in"
    crashes: int = 0  # this and the rest are of turns in chain reaction
    timeouts: int = 0
    illegal: int = 0
    mean_ms: int | None = None  # nil without any turn, as `longest_ms` then is
    longest_ms: int | None = None


class Fixture(Struct, gc=False):
    """One game of a tournament. `places` goes with `names`, and is 0 for a no-show."""

    round: int
    names: tuple[str, ...]
    room: str | None = None  # nil for one that was forfeited beforehand
    places: tuple[int, ...] | None = None


class Standings(Reply):
    """A tournament as it is. Whoever got it gets it again after each change, without an `id`."""

    tournament: str
    title: str
    game: str
    status: str
    organiser: str
    settings: dict[str, Any]
    rounds: int | None
    played: int  # games, as `total` is
    total: int
    rows: list[Standing]
    playing: list[Fixture]  # the games under way
    ending: str | None = None  # `stopped` or `called_off`
    rated: bool = True
    swiss: bool = False
    late_entry: bool = False
    roster_size: int = 0
    co_organisers: list[str] = []
    starts_at: int | None = None
    show_up_ms: int = 15_000
    expected_games: int | None = None  # only before the start
    expected_ms: int | None = None  # only before the start, and rough
    group: str | None = None
    slow: bool = False  # every move has an hour or more, and nobody has to be connected


class TournamentsChanged(Message):
    """Comes once after a `list_tournaments` with `notify`, when you have entered one."""


class RosterColumn(Struct, gc=False):
    heading: str
    sample: str


class Roster(Reply):
    """The names in a file, each with a student number or nil, and the columns that gave them.

    `names` is empty if no column looks like names.
    """

    names: list[str]
    ids: list[str | None] = []
    columns: list[RosterColumn] = []
    name_columns: list[int] = []  # from 0, as `id_column` is
    id_column: int | None = None


class TournamentSummary(Struct, gc=False):
    tournament: str
    title: str
    game: str
    status: str
    organiser: str
    entrants: int  # how many
    entered: bool  # whether the asker did
    ending: str | None = None
    starts_at: int | None = None
    group: str | None = None


class Tournaments(Reply):
    """A page of tournaments."""

    tournaments: list[TournamentSummary]
    next: str | None


class Fixtures(Reply):
    """A page of a tournament's games."""

    tournament: str
    fixtures: list[Fixture]
    next: str | None


class Account(Struct, gc=False):
    name: str
    bot: bool
    banned: bool
    created_at: int


class Players(Reply):
    """A page of the names that have been claimed."""

    players: list[Account]
    next: str | None


class NewToken(Reply):
    """The token with which that name signs in from now on."""

    name: str
    token: str
