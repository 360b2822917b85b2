"""What a client sends."""

from typing import Any, ClassVar, Literal

from ketting.chain.clock import Fault
from ketting.protocol.message import Message

Status = Literal["waiting", "playing", "over"]


class Request(Message, kw_only=True):
    """Each kind names the `type` of its `reply`, or several. Any may get an `error` instead."""

    reply: ClassVar[str | tuple[str, ...]]

    id: int | None = None

    @classmethod
    def replies(cls) -> tuple[str, ...]:
        return (cls.reply,) if isinstance(cls.reply, str) else cls.reply


class Hello(Request):
    """Sign in. The first `hello` claims the name, with your `token` or one made for you."""

    reply = "welcome"

    protocol: int
    name: str
    token: str | None = None  # 32 characters or more; store it before you send it
    bot: bool | None = None  # marks the name as a bot's or a person's
    password: str | None = None
    resume: bool = False  # nobody chose the name just now, so an erased one stays erased
    by_bot: bool = False  # plays as a bot on this connection, also under a person's name
    invitation: str | None = None  # to a group; a new name needs no password with one


class Visit(Request):
    """Look around without a name. A `hello` may follow."""

    reply = "welcome"

    protocol: int
    password: str | None = None


class List(Request):
    """List the public rooms, newest first; without a `status`, the unfinished ones.

    `mine` gives those that you host, opened, sit in or are challenged to, private ones too. With
    `notify`, one `list_changed` follows a public room's change, and with `mine` that of your
    challenges, rematches and slow games.
    """

    reply = "rooms"

    game: str | None = None
    status: Status | None = None
    after: str | None = None
    notify: bool = False
    mine: bool = False
    organised: bool = True  # with `mine`: also the tables that you host as an organiser


class Create(Request):
    """Open a room as its host. The same player and `key` get the same room again."""

    reply = "snapshot"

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
    """Take the next seat, or resume yours."""

    reply = "snapshot"


class Watch(RoomRequest):
    """Get a room as it is, also a finished one, and from then on its events."""

    reply = "snapshot"


class Unwatch(RoomRequest):
    """Get no more of a room's events on this connection."""

    reply = "ok"


class Start(RoomRequest):
    """The host starts the game with those who are seated."""

    reply = "ok"


class Leave(RoomRequest):
    """Free your seat in a waiting room, and unwatch."""

    reply = "ok"


class Kick(RoomRequest):
    """The host removes a player from a waiting room or a running lesson; not in a tournament."""

    reply = "ok"

    name: str


class Readmit(RoomRequest):
    """The host takes back a `kick`, or gives a seat back to a pupil who resigned."""

    reply = "ok"

    name: str


class AddBot(RoomRequest):
    """The host seats a house bot, of a `level` in `welcome.house_bots`.

    The reply waits until the bot is ready.
    """

    reply = "ok"

    level: str


class Resign(RoomRequest):
    """Give up your seat's game."""

    reply = "ok"


class Move(RoomRequest):
    """Play the cell (`x`, `y`), both from 1, in chain reaction; (0, 0) passes.

    One for another `turn` gets `stale_turn`, so sending it again is safe. An illegal move is no
    error, and costs the turn. A runner whose program failed passes with a `fault`.
    """

    reply = "ok"

    turn: int
    x: int
    y: int
    fault: Fault | None = None


class Answer(RoomRequest):
    """Answer this round's puzzle, in the form that its `kind` takes.

    That is a list of [row, shift] for `sums`; each word's value, or nil to leave it open, for
    `values`; true or false for `sorted`; the words in order for `sort`; and a different value for
    each letter for `letters`.
    """

    reply = "judged"

    round: int
    answer: Any


class Draft(RoomRequest):
    """An answer in the making, which is handed in if the round ends first. Nil withdraws it.

    It is not stored, so send it again after a reconnect.
    """

    reply = "ok"

    round: int
    answer: Any = None


class History(RoomRequest):
    """Get a room's events whose `seq` is above `after`; with `states`, each with its state."""

    reply = "events"

    after: int = 0  # a `seq`
    states: bool = False
    #: Only above 64 seats: without `joined` and `left`, and with only the last round's `progress`
    #: that is `done`.
    brief: bool = False


class Say(RoomRequest):
    """A player or the host says up to 300 characters in the room's chat."""

    reply = "ok"

    text: str


class SetChat(RoomRequest):
    """The host switches the chat on or off, until the game ends."""

    reply = "ok"

    on: bool


class Mute(RoomRequest):
    """The host keeps one player out of the chat and hides their lines, also after the game."""

    reply = "ok"

    name: str
    muted: bool = True


class GetChat(RoomRequest):
    """Get what the room's history doesn't have of its chat."""

    reply = "chat"

    whole: bool = False  # for the operator: every line, also of muted and banned players


class Rematch(RoomRequest):
    """Take your seat in the room that follows this finished one.

    The host of a lesson may give it another game, other settings or another title.
    """

    reply = "snapshot"

    game: str | None = None
    settings: dict[str, Any] | None = None
    title: str | None = None


class ListOffers(RoomRequest):
    """Ask who is waiting for a rematch of this game."""

    reply = "offers"


# A lesson


class Stop(RoomRequest):
    """The host ends their own room, unless it is rated or a tournament's.

    A race is scored as it stands.
    """

    reply = "ok"


class EndRound(RoomRequest):
    """The host ends that round now. Sending it again changes nothing."""

    reply = "ok"

    round: int


class NextRound(RoomRequest):
    """The host ends the break after that round. Sending it again changes nothing."""

    reply = "ok"

    round: int


class GetResults(RoomRequest, tag="results"):
    """Get the answers of a race's scored rounds.

    The host and a tournament's organisers get everyone's, and a player their own.
    """

    reply = "results"

    after: str | None = None


class ReadPuzzles(Request):
    """Read a file of your own, for the setting `puzzles`.

    That gives its tables for `sums`, or its `words` with `rounds` puzzles made of them. Send a
    large file in pieces, in order and on one connection, each with its `offset` in bytes. All but
    the last have `more`, and get `ok`. An unreadable file gets `bad_settings`.
    """

    reply = "puzzles", "ok"

    game: str
    data: str  # in base64
    offset: int = 0
    more: bool = False
    rounds: int = 3
    level: str = "easy"
    kind: str | None = None


class MakeProjectorLink(RoomRequest):
    """The host asks for a secret with which another machine can show just this room."""

    reply = "projector_link"


class OpenProjector(Request):
    """Let this connection `watch` that link's room and read its `history`.

    It needs no name or password for that. The link goes on to the class's next room, and ends three
    hours after the last.
    """

    reply = "projector"

    link: str


class DrawQr(Request):
    """Make a QR code of up to 300 bytes. A visitor may ask too."""

    reply = "qr_code"

    text: str


# The engine as a coach


class GetReview(RoomRequest, tag="review"):
    """Get the engine's judgement of up to 200 turns of a finished game.

    It gives what is ready: ask a few times a second until `accuracy` comes.
    """

    reply = "review"

    after: int = 0  # the number of turns that the asker has already


class GetHint(RoomRequest, tag="hint"):
    """Ask the engine for a move, on your own turn in an unrated game against house bots alone."""

    reply = "hint"


class TakeBack(RoomRequest):
    """The host of a game against house bots goes back to before their last turn, in its room."""

    reply = "snapshot"

    turn: int | None = None  # that of the state you see; with it, sending this again is safe


class PlayOn(RoomRequest):
    """Open a private room at the position before that turn of a finished game.

    The other players become house bots of `level`, by default `medium`.
    """

    reply = "snapshot"

    turn: int
    level: str | None = None
    key: str | None = None
    move: tuple[int, int] | None = None  # to be played in that turn first


# Matchmaking and ratings


class Queue(Request):
    """Wait for rivals. The `snapshot` of a running, rated room comes later, unasked.

    Without `bots`, you meet only people.
    """

    reply = "ok"

    game: str
    seats: int = 2
    bots: bool = True


class Unqueue(Request):
    """Stop waiting. If you were matched just before, the `snapshot` still comes."""

    reply = "ok"

    game: str
    seats: int = 2


class Leaderboard(Request):
    """List a game's ratings, best first."""

    reply = "ratings"

    game: str
    after: str | None = None
    name: str | None = None  # only this player's row


class RatingChanges(Request):
    """Ask what a finished game did to its players' ratings."""

    reply = "rated"

    room: str


class Recent(Request):
    """List a player's finished public games, newest first."""

    reply = "rooms"

    name: str
    game: str | None = None
    after: str | None = None


# Tournaments


class CreateTournament(Request):
    """Open a tournament as its organiser. The same player and `key` get the same one again.

    `settings` are each room's, `seats` too. `boards` are settings that are laid over them, each in
    its turn. `roster` has up to 500 names, and an empty one admits anybody. `co_organisers` are up
    to 10 players, who can do all that the organiser can but change that list.
    """

    reply = "standings"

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
    """Read the names in a school's file, which is sent as for `read_puzzles`.

    The reply says which columns were used; ask again to pick others.
    """

    reply = "roster", "ok"

    data: str  # in base64
    offset: int = 0
    more: bool = False
    name_columns: list[int] | None = None  # from 0, in the name's order
    id_column: int | None = None  # -1 for none


class ListTournaments(Request):
    """List those that you organise or entered, newest first.

    With `notify`, one `tournaments_changed` follows your next entry, on any connection.
    """

    reply = "tournaments"

    after: str | None = None
    status: Status | None = None
    notify: bool = False


class TournamentRequest(Request):
    tournament: str


class Enter(TournamentRequest):
    """Enter a tournament. If you are in already, nothing changes."""

    reply = "standings"


class Withdraw(TournamentRequest):
    """Leave a tournament, or as an organiser remove the entrant `name`.

    After the start, you can only withdraw `for_good`, and an organiser's `withdraw` disqualifies.
    """

    reply = "ok"

    name: str | None = None
    for_good: bool = False


class ChangeTournament(TournamentRequest):
    """An organiser changes a tournament. What is left out stays as it is.

    `starts_at`, `swiss` and `rounds` only change before the start.
    """

    reply = "standings"

    late_entry: bool | None = None
    roster: list[str] | None = None
    co_organisers: list[str] | None = None
    starts_at: int | None = None  # 0 for none
    swiss: bool | None = None
    rounds: int | None = None  # 0 for the usual number


class StartTournament(TournamentRequest):
    """An organiser starts a tournament. Sending it again changes nothing."""

    reply = "standings"


class StopTournament(TournamentRequest):
    """An organiser or the operator stops a tournament.

    Games without a room yet are dropped, and it is `over` when the others have ended.
    """

    reply = "ok"


class Follow(TournamentRequest):
    """Get the standings after each change; an entrant also gets each of their rooms."""

    reply = "standings"

    summon: bool = True  # without it, an entrant has to `join` their rooms


class Unfollow(TournamentRequest):
    """Hear no more of a tournament on this connection."""

    reply = "ok"


class Schedule(TournamentRequest):
    """List a tournament's games."""

    reply = "fixtures"

    after: str | None = None


# The operator


class Operate(Request):
    """Give the admin token, after `hello` or `visit`, to be the operator on this connection."""

    reply = "ok"

    token: str


class ListPlayers(Request):
    """The operator lists the names that have been claimed."""

    reply = "players"

    after: str | None = None
    search: str = ""  # only the names that have this in them


class ListAll(List):
    """As `list`, for the operator: the unlisted rooms too, apart from finished lessons."""

    reply = "rooms"


class ListAllTournaments(ListTournaments):
    """As `list_tournaments`, for the operator: everybody's."""

    reply = "tournaments"


class Ban(Request):
    """The operator shuts a name out, and hides its chat and its place on the leaderboard."""

    reply = "ok"

    name: str
    banned: bool = True


class ResetToken(Request):
    """The operator replaces a name's token, which closes its connections."""

    reply = "new_token"

    name: str


class Erase(Request):
    """The operator erases a name with its chat, ratings and entries.

    Its games stay, under a placeholder. The reply waits until it is gone.
    """

    reply = "ok"

    name: str


class Rename(Request):
    """The operator changes a name. The reply waits until it has changed everywhere."""

    reply = "ok"

    name: str
    to: str


class Announce(Request):
    """The operator sends everybody an `announcement`; with neither field, takes it back.

    `text` has up to 300 characters, and `restart_ms` is at most a day. Newcomers get it after their
    `welcome`: until the restart is due, or else for ten minutes.
    """

    reply = "ok"

    text: str = ""
    restart_ms: int | None = None


class EndRoom(RoomRequest):
    """The operator ends a room as `stopped`, without places."""

    reply = "ok"
