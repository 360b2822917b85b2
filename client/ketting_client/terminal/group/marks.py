"""A group's table of members by events: for a terminal, a spreadsheet or a program."""

from dataclasses import dataclass, field

from ketting.protocol.groups import GroupEvent, GroupResults, Marks, Member
from ketting_client.connection import Connection
from ketting_client.terminal.console import columns, printable_csv
from ketting_client.terminal.group.views import event_title
from ketting_client.terminal.wording import day

_ABOUT_A_MEMBER = ("listed_as", "student_id", "member", "status")


@dataclass
class MarkBook:
    events: list[GroupEvent] = field(default_factory=list)
    members: dict[int, Member] = field(default_factory=dict)
    #: By the numbers of the member and the event, as members may be added between two pages.
    points: dict[tuple[int, int], float] = field(default_factory=dict)

    def add(self, page: Marks) -> None:
        self.events += page.events
        for row in page.rows:
            self.members[row.member.member] = row.member
            for event, won in zip(page.events, row.points, strict=True):
                if won is not None:
                    self.points[row.member.member, event.number] = won if won % 1 else int(won)

    def as_json(self) -> list[dict[str, object]]:
        return [dict(zip(self._headings(), row, strict=True)) for row in self._rows()]

    def as_csv(self) -> bytes:
        return printable_csv([self._headings(), *self._rows()])

    def lines(self) -> list[str]:
        """Head the points with the events' numbers, and explain those below: a term has many."""
        headings = ["Name", "Student number", "#", "Status", *(f"{e.number}." for e in self.events)]
        rows = [[_in_short(cell) for cell in row] for row in self._rows()]
        table = columns([headings, *rows], right={2, *range(4, len(headings))})
        return [*table, "", *(map(_heading, self.events) if self.events else ["No events yet."])]

    def _headings(self) -> list[str]:
        return [*_ABOUT_A_MEMBER, *map(_heading, self.events)]

    def _rows(self) -> list[list[object]]:
        return [
            [getattr(member, column) for column in _ABOUT_A_MEMBER]
            + [self.points.get((number, event.number)) for event in self.events]
            for number, member in self.members.items()
        ]


async def fetch(connection: Connection, code: str) -> MarkBook:
    book, after = MarkBook(), None
    while True:
        book.add(page := await connection.request(GroupResults(code, after), Marks))
        if (after := page.next) is None:
            return book


def _heading(event: GroupEvent) -> str:
    return f"{event.number}. {event_title(event)} ({day(event.opened_at)})"


def _in_short(cell: object) -> object:
    return "" if cell is None else round(cell, 2) if isinstance(cell, float) else cell
