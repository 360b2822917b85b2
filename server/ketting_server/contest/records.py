"""What is stored of a tournament."""

from typing import Any, NamedTuple

from msgspec import Struct

from ketting.protocol import Fixture, Player


class Plan(Struct):
    """What the organiser chose. This is a stored format."""

    game: str
    title: str
    boards: list[dict[str, Any]]  # whole room settings, used in turn
    rounds: int | None
    show_up_ms: int


class Linked(Fixture):
    """A fixture that knows its neighbours by number, so that its end concerns only them.

    This is a stored format.
    """

    before: list[int] = []  # its players' previous games; it opens when these have ended
    after: list[int] = []  # their next games


class Tournament(NamedTuple):
    code: str
    organiser: str
    status: str
    version: int
    plan: Plan
    entrants: list[Player]
