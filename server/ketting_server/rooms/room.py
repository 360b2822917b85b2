"""A room: its seats, its host and its match."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Self

from ketting import protocol as wire
from ketting.chain import Result
from ketting.chain.clock import SLOW_MOVE_MS
from ketting.games import GAMES, is_hall
from ketting.protocol import Player
from ketting.protocol.names import house_level
from ketting.protocol.replies import can_count
from ketting_server.rooms import records
from ketting_server.rooms.chain import ChainMatch, ChainSettings, has_position
from ketting_server.rooms.conduct import Conduct
from ketting_server.rooms.games import load_settings
from ketting_server.rooms.match import Match
from ketting_server.rooms.race import Race
from ketting_server.rooms.records import Deal, Opened, Record

#: For this long a rematch keeps the seat of a player who is not connected: enough for a reload.
OFFER_MS = 10_000


class Room:
    """A room's state. Only `apply` adds to what is stored, so a replay gives the same room."""

    resumed_turn = 0  # with which the game went on after its last takeback

    def __init__(self, id_: str, opened: Opened) -> None:
        self.id = id_
        self.opened = opened
        self.settings = load_settings(opened.game, opened.settings)
        self.seq = 0
        self.players: tuple[Player, ...] = ()
        self.host = opened.host
        self.host_left = False  # and nobody has taken over yet
        self.kicked = opened.kicked
        self.chat = opened.chat
        self.changes: dict[str, int] = {}  # how many records each author has
        self.match: Match | None = None
        self.result: Result | None = None
        self.unrated: tuple[int, ...] = ()  # seats
        self._seats: dict[str, int] = {}
        # Not stored: whoever runs the room supplies these.
        self.deal: Deal = []
        self.online: list[str] = []
        self.attended = False

    @classmethod
    def replay(cls, id_: str, log: Iterable[Record]) -> Self:
        opened, *rest = log
        assert isinstance(opened, Opened)
        room = cls(id_, opened)
        for record in rest:
            room.apply(record)
        return room

    @property
    def status(self) -> str:
        return "over" if self.result else "playing" if self.match else "waiting"

    @property
    def conduct(self) -> Sequence[Conduct]:
        """Each seat's conduct; empty unless the players have taken turns."""
        return getattr(self.match, "conduct", ())

    @property
    def mover(self) -> int:
        """The seat whose turn it is; 0 unless the players are taking turns."""
        return 0 if self.result else getattr(self.match, "mover", 0)

    @property
    def out(self) -> tuple[int, ...]:
        """The seats that are out, while the others take turns."""
        if self.result or not isinstance(self.match, ChainMatch):
            return ()
        return tuple(seat for seat in self._seats.values() if seat not in self.match.game.alive)

    @property
    def race(self) -> Race | None:
        return self.match if isinstance(self.match, Race) else None

    @property
    def is_hall(self) -> bool:
        return is_hall(self.settings.seats)

    @property
    def is_rated(self) -> bool:
        return self.opened.rated and can_count(self.result, self.unrated)

    @property
    def is_open_challenge(self) -> bool:
        return self.opened.challenge and not (self.match or self.result)

    @property
    def is_slow_rematch(self) -> bool:
        """Whether it is the rematch of a game whose players are seldom there together."""
        is_slow = isinstance(self.settings, ChainSettings) and self.settings.move_ms >= SLOW_MOVE_MS
        return is_slow and self.opened.is_rematch

    @property
    def invited(self) -> tuple[str, ...]:
        """Those who have yet to accept its challenge, or hadn't when it closed."""
        waiting_for = self.opened.lineup if self.opened.challenge and not self.match else ()
        return tuple(name for name in waiting_for if not self.seat_of(name))

    @property
    def takes_latecomers(self) -> bool:
        """Whether it is under way, and a free seat can still be taken."""
        is_on = not (self.result or self.opened.tournament)
        return is_on and self.race is not None and self.race.rules.late_join

    @property
    def is_managed(self) -> bool:
        """Whether it is a race under way in which the host can remove and readmit players."""
        is_lesson = self.opened.is_for_class and self.race is not None and not self.result
        return is_lesson or self.takes_latecomers

    @property
    def removed(self) -> tuple[str, ...]:
        seats = self.race.absent if self.race else ()
        return (*self.kicked, *(self.players[seat - 1].name for seat in seats))

    @property
    def struck_off(self) -> list[str]:
        """Those of `removed` whom the host removed, not the group. They have no results."""
        absences = self.race.absent.values() if self.race else ()
        by_group = {self.players[each.seat - 1].name for each in absences if each.by_group}
        return [name for name in self.removed if name not in by_group]

    @property
    def is_full(self) -> bool:
        """Whether no seat is left. A removed player's is free again, but keeps its number."""
        absent = len(self.race.absent) if self.race else 0
        return len(self.players) - absent >= self.settings.seats

    @property
    def fewest_seats(self) -> int:
        """How many players it takes to start. A position needs one for each of its seats."""
        usual = GAMES[self.opened.game].fewest_seats
        return self.settings.seats if has_position(self.settings) else usual

    def seat_of(self, name: str | None) -> int:
        return self._seats.get(name or "", 0)

    def takes_part(self, name: str) -> bool:
        """Whether this player has a seat, and has not been removed from a race."""
        seat = self.seat_of(name)
        return bool(seat) and not (self.race and seat in self.race.removed)

    def stage(self, abandon_ms: int) -> tuple[Hashable, int] | None:
        """What the clock runs for, and for how many milliseconds."""
        if self.result:
            return None
        if self.match:
            stage = self.match.stage
            return stage if stage[1] or not self.race else None  # until the host goes on
        if self.opened.tournament or self.opened.challenge:
            return "show up", self.opened.show_up_ms
        if absent := self._absent_from_rematch():
            return absent, OFFER_MS
        return None if self.attended else ("abandon", abandon_ms)

    def time_up(self) -> list[Record]:
        if self.match:
            return [self.match.time_up()]
        if self.opened.tournament:
            return [records.Left(name) for name in self._missing()]
        if absent := self._absent_from_rematch():
            return [records.Left(name) for name in absent]
        return [records.Ended("expired" if self.opened.challenge else "abandoned")]

    def follow_up(self) -> Record | None:
        """What has to happen next without anyone asking."""
        if self.result:
            return None
        if self.match:
            step = self.match.follow_up()
            if step and self.opened.rated and isinstance(step, records.Ended):
                step.unrated = getattr(self.match, "never_played", ())
            return step
        seated = len(self.players)
        if self._is_deserted:
            return records.Ended("abandoned")
        if not self.opened.tournament:
            ready = self.opened.auto_start and seated == self.settings.seats
            return records.Started(self.deal) if ready else None
        if self._missing():
            return None
        enough = seated > 1 and seated >= self.fewest_seats
        return records.Started(self.deal) if enough else records.Ended("forfeit", (1,) * seated)

    def apply(self, record: Record) -> wire.Event:
        """Take a step, and tell it as everyone may see it, without its `state`."""
        self.seq += 1
        if (change := _CHANGES.get(type(record))) is not None:
            author = author_of(record) or ""
            self.changes[author] = self.changes.get(author, 0) + 1
            return change(self, record)  # type: ignore[operator, no-any-return]
        assert self.match
        return self.match.apply(record, self.id, self.seq)

    def change_name(self, change: records.NameChange) -> None:
        """Become the room that the log gives once it has been rewritten."""
        self.opened = change.of_opened(self.opened)
        self.host = change.of(self.host)
        self.kicked = change.of_all(self.kicked)
        self.changes = {change.of(name): count for name, count in self.changes.items()}
        self.online = [name for name in self.online if name != change.old]
        self._seat(list(change.of_players(self.players)))
        if self.race:
            self.race.change_name(change)

    def _join(self, record: records.Joined) -> wire.Event:
        self.kicked = tuple(name for name in self.kicked if name != record.name)  # a house bot
        self.players += (Player(record.name, record.bot),)
        self._seats[record.name] = len(self.players)
        self._find_host()
        if self.race:
            self.race.add_player(self.players[-1])
        return wire.Joined(self.id, self.seq, record.name, self.players, self.host)

    def _leave(self, record: records.Left) -> wire.Event:
        if record.kicked:
            self.kicked += (record.name,)
        self.host_left |= record.name == self.host
        self._seat([player for player in self.players if player.name != record.name])
        return wire.Left(
            self.id, self.seq, record.name, self.players, self.host, record.kicked, self.host_left
        )

    def _readmit(self, record: records.Readmitted) -> wire.Event:
        self.kicked = tuple(name for name in self.kicked if name != record.name)
        if self.race and (seat := self.seat_of(record.name)):
            self.race.readmit(seat)
        return wire.Readmitted(self.id, self.seq, record.name)

    def _start(self, record: records.Started) -> wire.Event:
        if lineup := self.opened.lineup:
            self._seat(sorted(self.players, key=lambda player: lineup.index(player.name)))
        self.match = self.settings.start(self.players, record.deal)
        if self.race:
            self.race.round_opened_at = record.at
        return wire.Started(self.id, self.seq, self.players)

    def _take_back(self, record: records.TakenBack) -> wire.Event:
        assert isinstance(self.match, ChainMatch)
        self.match.take_back(record)
        self.resumed_turn = self.match.game.turn
        return wire.TakenBack(self.id, self.seq, record.state.next, record.state.turn)

    def _say(self, record: records.Said) -> wire.Event:
        return wire.Said(self.id, self.seq, record.name, record.text)

    def _set_chat(self, record: records.ChatSet) -> wire.Event:
        self.chat = record.on
        return wire.ChatSet(self.id, self.seq, record.on)

    def _end(self, record: records.Ended) -> wire.Event:
        self.result = Result(record.reason, record.places)
        self.unrated = record.unrated
        return wire.Ended(self.id, self.seq, record.reason, record.places, record.unrated)

    def _seat(self, players: list[Player]) -> None:
        self.players = tuple(players)
        self._seats = {player.name: seat for seat, player in enumerate(players, 1)}
        self._find_host()

    def _find_host(self) -> None:
        # A house bot would never start the game.
        if self.host_left and (heirs := [name for name in self._seats if not house_level(name)]):
            self.host, self.host_left = heirs[0], False

    @property
    def _is_deserted(self) -> bool:
        """Whether it has lost a host whom nobody can replace."""
        opened = self.opened
        if opened.is_rematch:
            return self.host_left  # nobody else can take its seats
        # An heir could go through the puzzles, which the host may yet set elsewhere.
        is_personal = opened.lesson or opened.has_own_material or bool(opened.group)
        is_personal &= not opened.tournament
        return is_personal and (self.host_left or self.host != opened.host)

    def _missing(self) -> list[str]:
        """Whom a tournament's table waits for. A slow one leaves that to the move clock."""
        if self.opened.settings.get("move_ms", 0) >= SLOW_MOVE_MS:
            return []
        return [name for name in self._seats if name not in self.online]

    def _absent_from_rematch(self) -> tuple[str, ...]:
        """Those who asked for it and went away, and so would lose on time if it started."""
        if not self.opened.is_rematch or self.is_slow_rematch:
            return ()
        return tuple(name for name in self._missing() if not house_level(name))


def author_of(record: Record) -> str | None:
    """Whom a change of the room is about: empty for the host's, and None for a step of play."""
    return getattr(record, "name", "") if type(record) in _CHANGES else None


_CHANGES = {
    records.Joined: Room._join,
    records.Left: Room._leave,
    records.Readmitted: Room._readmit,
    records.Started: Room._start,
    records.TakenBack: Room._take_back,
    records.Said: Room._say,
    records.ChatSet: Room._set_chat,
    records.Ended: Room._end,
}
