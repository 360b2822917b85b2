"""Which of a tournament's games wait for which."""

from collections.abc import Iterable, Sequence

from ketting.protocol import Fixture
from ketting_server.contest.records import Linked
from ketting_server.contest.standings import NO_SHOW


def link(fixtures: Iterable[Fixture]) -> list[Linked]:
    linked: list[Linked] = []
    latest: dict[str, int] = {}
    for number, fixture in enumerate(fixtures):
        before = sorted({latest[name] for name in fixture.names if name in latest})
        for earlier in before:
            linked[earlier].after.append(number)
        linked.append(Linked(fixture.round, fixture.names, before=before))
        latest |= dict.fromkeys(fixture.names, number)
    return linked


def absentees(fixture: Fixture, before: Sequence[Fixture]) -> tuple[str, ...]:
    """Those of its players who didn't come to their latest game."""
    latest: dict[str, int] = {}
    for earlier in before:
        latest.update(zip(earlier.names, earlier.places or (), strict=False))
    return tuple(name for name in fixture.names if latest.get(name) == NO_SHOW)
