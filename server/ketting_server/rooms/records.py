"""What is stored of a room: the step, never the board.

A record is a JSON array of its tag and its fields, such as `["m",3,7]`. This is a stored
format: keep every tag, and add fields only at the end and with a default. Records may hold
secrets; clients only ever see the events that a room makes of them.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ketting.protocol import ChainState, Player, RoomSummary
from ketting.puzzles import Puzzle

Deal = list[tuple[Puzzle, Any]]  # for each round, the puzzle and a solution


class _Record(Struct, array_like=True, gc=False):
    pass


class Opened(_Record, tag="opened"):
    """Record 0 of every room, and the only one that is no event."""

    game: str
    settings: dict[str, Any]
    host: str
    private: bool = False
    auto_start: bool = True
    rated: bool = False
    lineup: tuple[str, ...] = ()  # if any, the only players allowed, in their seat order
    tournament: str | None = None
    show_up_ms: int = 0
    absentees: tuple[str, ...] = ()  # only in format 1, and of no effect
    origin: tuple[str, int] | None = None  # only from earlier releases, and of no effect
    lesson: bool = False  # a race that its host sets for a class, or what that class plays next
    after_equals: bool = False  # a rematch of a game in which no player was in charge
    title: str = ""
    opened_at: int | None = None
    group: str | None = None
    # What a class's last room has handed on.
    kicked: tuple[str, ...] = ()
    chat: bool = True
    challenge: bool = False  # of its lineup by its host, which waits for `show_up_ms`
    rematch_of: str | None = None  # the room whose players are offered it
    real_start: dict[str, Any] | None = None  # if it goes on from mid-game: a rematch's settings

    @property
    def counts(self) -> bool:
        """Whether its result goes into a rating or a tournament."""
        return self.rated or self.tournament is not None

    @property
    def is_listed(self) -> bool:
        return not (self.private or self.lesson or self.group)

    @property
    def is_rematch(self) -> bool:
        return bool(self.lineup) and not (self.counts or self.challenge)

    @property
    def has_pupils(self) -> bool:
        return self.lesson or self.group is not None

    @property
    def is_for_class(self) -> bool:
        return self.lesson and not self.lineup

    @property
    def is_among_equals(self) -> bool:
        return self.counts or self.after_equals or self.challenge

    @property
    def has_own_puzzles(self) -> bool:
        return "puzzles" in self.settings

    @property
    def has_own_material(self) -> bool:
        return self.has_own_puzzles or "words" in self.settings

    @property
    def shares_its_puzzles(self) -> bool:
        """Whether other tables play the same puzzles, each in its own time."""
        return self.has_own_puzzles and self.tournament is not None


class Joined(_Record, tag="joined"):
    name: str
    bot: bool


class Left(_Record, tag="left"):
    name: str
    kicked: bool = False


class Started(_Record, tag="started"):
    deal: Deal
    at: int | None = None  # milliseconds since 1970


class Moved(_Record, tag="m"):
    x: int
    y: int
    took_ms: int | None = None
    fault: str | None = None


class TimedOut(_Record, tag="timeout"):
    took_ms: int | None = None


class Resigned(_Record, tag="resigned"):
    seat: int
    cause: str | None = None
    absent: bool = False  # from then on, the seat counts for nobody's points
    by_group: bool = False  # so it lasts only while they are out of the group


class TakenBack(_Record, tag="back"):
    """The one step with a board: no room has to remember its earlier positions for it."""

    state: ChainState  # as it was before the turn that is taken back
    gone: tuple[tuple[int, ...], ...]  # the seats that were out by then, as `Turns` has them


class Readmitted(_Record, tag="readmitted"):
    name: str


class Answered(_Record, tag="answered"):
    seat: int
    answer: Any
    miss: int | float
    digest: str  # the same for answers that amount to the same
    took_ms: int | None = None


class Scored(_Record, tag="scored"):
    stopped: bool = False  # by the host, so no round follows


class NextRound(_Record, tag="round"):
    at: int | None = None


class Said(_Record, tag="said"):
    name: str
    text: str


class ChatSet(_Record, tag="chat"):
    on: bool


class Ended(_Record, tag="ended"):
    reason: str
    places: tuple[int, ...] = ()
    unrated: tuple[int, ...] = ()  # the seats of a rated game that went before their first move


Record = (
    Opened
    | Joined
    | Left
    | Started
    | Moved
    | TimedOut
    | Resigned
    | TakenBack
    | Readmitted
    | Answered
    | Scored
    | NextRound
    | Said
    | ChatSet
    | Ended
)


def is_about_removal(record: Record) -> bool:
    """Whether it hides a player and their chat, or brings them back."""
    match record:
        case Readmitted() | Left(kicked=True) | Resigned(absent=True):
            return True
    return False


class NameChange(NamedTuple):
    """A player is renamed, or erased for a placeholder. Or a group's member changes players."""

    old: str
    new: str
    erased: bool
    group: str | None = None  # if it holds only for this group's events

    @property
    def is_same_player(self) -> bool:
        """Whether the new name is the old player's. If not, it mustn't get their words."""
        return not (self.erased or self.group)

    def of(self, name: str) -> str:
        return self.new if name == self.old else name

    def of_all(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self.of, names))

    def of_players(self, players: Iterable[Player]) -> tuple[Player, ...]:
        return tuple(replace(player, name=self.of(player.name)) for player in players)

    def of_summary(self, room: RoomSummary) -> RoomSummary:
        players, removed = self.of_players(room.players), self.of_all(room.removed)
        host, invited = self.of(room.host), self.of_all(room.invited)
        return replace(room, host=host, players=players, removed=removed, invited=invited)

    def of_opened(self, opened: Opened) -> Opened:
        lists = {it: self.of_all(getattr(opened, it)) for it in ("lineup", "absentees", "kicked")}
        return replace(opened, host=self.of(opened.host), **lists)

    def of_record(self, record: Record) -> Record:
        match record:
            case Opened():
                return self.of_opened(record)
            case Said(name=self.old) if not self.is_same_player:
                return Said(self.new, "")  # the record stays, since its place is its `seq`
            case Joined() | Left() | Readmitted() | Said():
                return replace(record, name=self.of(record.name))
        return record
