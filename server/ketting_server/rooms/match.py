"""How a game plugs into a room."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, ClassVar, Protocol, Self

from ketting import protocol as wire
from ketting.protocol.events import State
from ketting.puzzles import Puzzle
from ketting_server.rooms.records import Deal, Record

# What to store, if anything, and what to answer; no answer means the room's snapshot.
Decision = tuple[Record | None, wire.Reply | None]


class Match(Protocol):
    """A game under way. Only `apply` changes it."""

    @property
    def stage(self) -> tuple[int, int]:
        """The turn or round that the clock runs for, and its milliseconds."""

    def decide(self, seat: int, request: wire.Move | wire.Answer | wire.Resign) -> Decision:
        """Judge a player's request, or raise `Refused`."""

    def time_up(self) -> Record: ...

    def follow_up(self) -> Record | None:
        """What has to happen next without anyone asking."""

    def apply(self, record: Record, room: str, seq: int) -> wire.Event:
        """Take a step, and tell it as everyone may see it, without its `state`."""

    def state(self, time_ms: int) -> State: ...

    def final_state(self) -> State:
        """The state of a room that is over, also if it was stopped in mid-turn."""

    def state_for_msgpack(self, time_ms: int) -> State:
        """As `state`, where it will only be encoded."""

    def secrets(self, seat: int) -> tuple[int | None, Any]:
        """What only this seat may see: its attempts left and its best answer."""


class Settings(Protocol):
    """A game's settings."""

    needs_deal: ClassVar[bool]

    @property
    def seats(self) -> int: ...

    @property
    def can_be_rated(self) -> bool:
        """Whether a game may be rated: not if somebody may know the answers beforehand."""

    @classmethod
    def for_matchmaking(cls, only_bots: bool) -> dict[str, Any]:
        """What a room from the queue has, apart from its seats and the defaults."""

    def checked(self) -> Self:
        """The settings in full, as they are stored; raises `InvalidInput`."""

    def shown(self) -> dict[str, Any]: ...

    def deal(self, rng: Random) -> Iterator[tuple[Puzzle, Any]]:
        """Make each round's puzzle. This is slow, and so stays off the event loop."""

    def start(self, players: Sequence[wire.Player], deal: Deal) -> Match: ...
