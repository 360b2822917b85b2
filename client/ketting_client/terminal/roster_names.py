"""Events know a member by their player's name. People know them by their line on the roster."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Self, TypeVar

from msgspec.structs import replace

from ketting import protocol as wire
from ketting.errors import InvalidInput
from ketting.protocol.groups import GetGroup, Group
from ketting.protocol.leagues import League, LeagueRow
from ketting.protocol.names import name_key
from ketting.text import quoted
from ketting_client.connection import Connection
from ketting_client.terminal.wording import listing

Named = TypeVar("Named", wire.Player, wire.Standing, wire.RoundResult, LeagueRow)


class RosterNames:
    """What to call the players of a group's event. Without a group, every name stays as it is.

    Namesakes get their member's number, so that no two players are ever shown alike.
    """

    def __init__(self, group: Group | None = None, asker: str = "") -> None:
        organisers = [group.organiser, *group.co_organisers] if group else []
        members = group.members if group else []
        counts = Counter(map(name_key, [*organisers, *(each.listed_as for each in members)]))
        self._is_for_organiser = asker in organisers
        self._members = {name: each for each in members if (name := each.name or each.stand_in)}
        self._shown = {
            name: each.listed_as + f" ({each.member})" * (counts[name_key(each.listed_as)] > 1)
            for name, each in self._members.items()
        }

    @classmethod
    async def fetch(cls, connection: Connection, code: str | None) -> Self:
        if code is None:
            return cls()
        return cls(await connection.request(GetGroup(code), Group), connection.welcome.name)

    def of(self, name: str) -> str:
        return self._shown.get(name, name)

    def player_called(self, typed: str) -> str:
        """Find the player behind a name that was shown. Any other is taken for a player's own."""
        key = name_key(typed)
        for name, shown in self._shown.items():
            if name_key(shown) == key:
                return name
        namesakes = [name for name, it in self._members.items() if name_key(it.listed_as) == key]
        if len(namesakes) > 1:
            raise InvalidInput(f"{quoted(typed)} fits {listing(map(self.of, namesakes))}")
        return namesakes[0] if namesakes else typed

    def student_id(self, name: str) -> str | None:
        return self._members[name].student_id if name in self._members else None

    def rows(self, rows: Iterable[Named]) -> list[Named]:
        return [replace(row, name=self.of(row.name)) for row in rows]

    def fixtures(self, fixtures: Iterable[wire.Fixture]) -> list[wire.Fixture]:
        return [replace(each, names=tuple(map(self.of, each.names))) for each in fixtures]

    def standings(self, latest: wire.Standings) -> wire.Standings:
        return replace(latest, rows=self.rows(latest.rows), playing=self.fixtures(latest.playing))

    def league(self, league: League) -> League:
        return replace(league, rows=self.rows(league.rows))

    def sheet(
        self, headings: Sequence[str], rows: Iterable[Sequence[object]]
    ) -> list[list[object]]:
        """Show a table's column `name`, and for an organiser add the student numbers after it."""
        at = headings.index("name")

        def line(row: Sequence[object], name: str, student_id: str | None) -> list[object]:
            return [*row[:at], name, *[student_id] * self._is_for_organiser, *row[at + 1 :]]

        named = ((row, str(row[at])) for row in rows)
        return [
            line(headings, "name", "student_id"),
            *(line(row, self.of(name), self.student_id(name)) for row, name in named),
        ]


class CurrentNames:
    """Keeps `RosterNames` current, by reading the roster again whenever a new name comes up."""

    def __init__(self, connection: Connection) -> None:
        self.latest = RosterNames()
        self._connection = connection
        self._met: set[tuple[str | None, str]] = set()

    async def meet(self, event: wire.Snapshot | wire.Standings) -> RosterNames:
        people = event.players if isinstance(event, wire.Snapshot) else event.rows
        # The blank name stands for the group itself, whose event may be empty so far.
        met = {(event.group, name) for name in ("", *(each.name for each in people))}
        if not met <= self._met:
            self.latest = await RosterNames.fetch(self._connection, event.group)
            self._met = met | {each for each in self._met if each[0] == event.group}
        return self.latest
