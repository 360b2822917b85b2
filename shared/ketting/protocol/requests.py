"""What a client sends."""

from typing import Any, Literal

from ketting.chain.clock import Fault
from ketting.protocol.message import Message

Status = Literal["waiting", "playing", "over"]


class Request(Message, kw_only=True):
    id: int | None = None


class Hello(Request):
    protocol: int
    name: str
    token: str | None = None
    bot: bool | None = None
    password: str | None = None
    resume: bool = False  # nobody chose the name just now, so an erased one stays erased
    by_bot: bool = False  # plays as a bot on this connection, also under a person's name
    invitation: str | None = None  # to a group; a new name needs no password with one


class Visit(Request):
    """Look around without a name. A `hello` may follow."""

    protocol: int
    password: str | None = None


class List(Request):
    game: str | None = None
    status: Status | None = None
    after: str | None = None
    notify: bool = False
    mine: bool = False
    organised: bool = True  # with `mine`: also the tables that you host as an organiser


class Create(Request):
    game: str
    settings: dict[str, Any] = {}
    private: bool = False
    play: bool = True
    auto_start: bool = True
    key: str | None = None
    title: str = ""
    group: str | None = None


# In a room


class RoomRequest(Request):
    room: str


class Join(RoomRequest):
    pass


class Watch(RoomRequest):
    pass


class Unwatch(RoomRequest):
    pass


class Start(RoomRequest):
    pass


class Leave(RoomRequest):
    pass


class Kick(RoomRequest):
    name: str


class Readmit(RoomRequest):
    """The host takes back a `kick`, or gives a seat back to a pupil who resigned."""

    name: str


class AddBot(RoomRequest):
    level: str


class Resign(RoomRequest):
    pass


class Move(RoomRequest):
    turn: int
    x: int
    y: int
    fault: Fault | None = None


class Answer(RoomRequest):
    round: int
    answer: Any


class Draft(RoomRequest):
    """An answer in the making, which is handed in if the round ends first. None withdraws it."""

    round: int
    answer: Any = None


class History(RoomRequest):
    after: int = 0
    states: bool = False


class Say(RoomRequest):
    text: str


class SetChat(RoomRequest):
    on: bool


class Mute(RoomRequest):
    """The host keeps one player out of the chat."""

    name: str
    muted: bool = True


class GetChat(RoomRequest):
    """What the room's history doesn't have of its chat."""

    whole: bool = False  # for the operator: every line, also of muted and banned players


class Rematch(RoomRequest):
    """The host of a class may give it another game or other settings."""

    game: str | None = None
    settings: dict[str, Any] | None = None
    title: str | None = None


class ListOffers(RoomRequest):
    """Who is waiting for a rematch of this game."""


# A lesson


class Stop(RoomRequest):
    pass


class EndRound(RoomRequest):
    round: int


class NextRound(RoomRequest):
    round: int


class GetResults(RoomRequest, tag="results"):
    after: str | None = None


class ReadPuzzles(Request):
    """A file that is larger than a frame comes in pieces, all but the last with `more`."""

    game: str
    data: str  # in base64
    offset: int = 0
    more: bool = False
    rounds: int = 3
    level: str = "easy"
    kind: str | None = None


class MakeProjectorLink(RoomRequest):
    """Asks for a secret with which another machine can show this room, and nothing else."""


class OpenProjector(Request):
    """Lets this connection watch the room of that link, or the next one of its class."""

    link: str


class DrawQr(Request):
    text: str


# The engine as a coach


class GetReview(RoomRequest, tag="review"):
    after: int = 0  # the number of turns that the asker has already


class GetHint(RoomRequest, tag="hint"):
    pass


class TakeBack(RoomRequest):
    pass


class PlayOn(RoomRequest):
    turn: int
    level: str | None = None
    key: str | None = None


# Matchmaking and ratings


class Queue(Request):
    game: str
    seats: int = 2
    bots: bool = True


class Unqueue(Request):
    game: str
    seats: int = 2


class Leaderboard(Request):
    game: str
    after: str | None = None
    name: str | None = None  # only this player's row


class RatingChanges(Request):
    """What a finished game did to its players' ratings."""

    room: str


class Recent(Request):
    """A player's finished games, newest first."""

    name: str
    game: str | None = None
    after: str | None = None


# Tournaments


class CreateTournament(Request):
    game: str
    title: str = ""
    settings: dict[str, Any] = {}
    boards: list[dict[str, Any]] = []
    rounds: int | None = None
    show_up_ms: int = 15_000
    key: str | None = None
    rated: bool = True
    swiss: bool = False
    late_entry: bool = False
    roster: list[str] = []
    co_organisers: list[str] = []
    starts_at: int | None = None  # milliseconds since 1970
    group: str | None = None


class ReadRoster(Request):
    """A file, in pieces as for `read_puzzles`."""

    data: str
    offset: int = 0
    more: bool = False
    name_columns: list[int] | None = None  # from 0, in the name's order
    id_column: int | None = None  # -1 for none


class ListTournaments(Request):
    """Those that you organise or entered, newest first."""

    after: str | None = None
    status: Status | None = None
    notify: bool = False


class TournamentRequest(Request):
    tournament: str


class Enter(TournamentRequest):
    pass


class Withdraw(TournamentRequest):
    name: str | None = None
    for_good: bool = False


class ChangeTournament(TournamentRequest):
    """What is left out stays as it is."""

    late_entry: bool | None = None
    roster: list[str] | None = None
    co_organisers: list[str] | None = None
    starts_at: int | None = None  # 0 for none
    swiss: bool | None = None
    rounds: int | None = None  # 0 for the usual number


class StartTournament(TournamentRequest):
    pass


class StopTournament(TournamentRequest):
    pass


class Follow(TournamentRequest):
    summon: bool = True  # or else an entrant joins their rooms by themselves


class Unfollow(TournamentRequest):
    pass


class Schedule(TournamentRequest):
    after: str | None = None


# The operator


class Operate(Request):
    token: str


class ListPlayers(Request):
    after: str | None = None


class ListAll(List):
    """As `list`, with the rooms that are not listed."""


class ListAllTournaments(ListTournaments):
    """As `list_tournaments`, for everybody's."""


class Ban(Request):
    name: str
    banned: bool = True


class ResetToken(Request):
    name: str


class Erase(Request):
    name: str


class Rename(Request):
    name: str
    to: str


class Announce(Request):
    """Tell everybody who is connected. With neither field, take the announcement back."""

    text: str = ""
    restart_ms: int | None = None


class EndRoom(RoomRequest):
    pass
