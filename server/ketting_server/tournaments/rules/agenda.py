"""What a tournament has to do next: which games open, which wait, and which are forfeited."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ketting.scoring import NO_SHOW
from ketting_server.pairing.entrants import Status
from ketting_server.tournaments.rules.draw import planned_rounds, swiss_rounds_left, without_games
from ketting_server.tournaments.rules.records import Slot, Tournament

GAMES_SIDE_BY_SIDE = 10  # for each entrant of a slow tournament

_SHOW_UPS_OF_PATIENCE = 3
_PATIENCE_MS = 45_000


class Agenda(Struct):
    draw: bool = False
    drop: list[int] = []
    forfeit: list[Slot] = []  # with their places
    open: list[Slot] = []
    beside: list[Slot] = []  # slow games to open for those who have one already
    finish: bool = False
    awaited: list[str] = []  # paused entrants, when nothing can be played without them

    @property
    def has_work(self) -> bool:
        return bool(
            self.draw or self.drop or self.forfeit or self.open or self.beside or self.finish
        )


def agenda(tournament: Tournament, slots: Sequence[Slot]) -> Agenda:
    if tournament.status != "playing":
        return Agenda()
    unplayed = [slot for slot in slots if slot.fixture.places is None]
    unopened = [slot for slot in unplayed if not slot.fixture.room]
    is_running = len(unopened) < len(unplayed)
    paused = [each.name for each in tournament.entrants if each.status is Status.PAUSED]
    if tournament.ending:
        return Agenda(drop=[slot.number for slot in unopened], finish=not unplayed)
    if not tournament.plan.swiss:
        if tournament.seed is not None or without_games(tournament, slots):
            return Agenda(draw=True)
    elif not unplayed and swiss_rounds_left(tournament, slots):
        if sum(each.status is Status.IN for each in tournament.entrants) > 1:
            return Agenda(draw=True)
        return Agenda(awaited=paused, finish=not paused)

    due = Agenda(finish=not unplayed)
    present = {each.name for each in tournament.entrants if each.status is Status.IN}
    playable, away = [], set(paused)
    for slot in unopened:
        if not away.isdisjoint(names := slot.fixture.names):
            continue
        if len(present.intersection(names)) > 1:
            playable.append(slot)
        else:
            places = tuple(1 if name in present else NO_SHOW for name in names)
            due.forfeit.append(slot._replace(fixture=replace(slot.fixture, places=places)))
    due.open += _free_to_play(tournament, slots, playable, present)
    if tournament.plan.side_by_side:
        running = [slot for slot in unplayed if slot.fixture.room]
        due.beside += _side_by_side([*running, *due.open], playable, present)
    if not (is_running or due.has_work):
        due.awaited = paused
    return due


def patience_ms(tournament: Tournament) -> int:
    """How long the games of paused entrants wait, once there are no others to play."""
    show_up_ms = tournament.plan.show_up_ms
    patience = max(min(_SHOW_UPS_OF_PATIENCE * show_up_ms, _PATIENCE_MS), show_up_ms)
    # If everyone is away, it is more likely the network, and nobody is held up.
    holds_up = any(entrant.status is Status.IN for entrant in tournament.entrants)
    return patience if holds_up else 7 * patience


def _free_to_play(
    tournament: Tournament, slots: Sequence[Slot], playable: Sequence[Slot], present: set[str]
) -> Iterator[Slot]:
    """Yield the games that can begin, in the schedule's order. Those behind it fill the gaps.

    Those are the games that were put off, and a late entrant's. Nobody waits for one, or a
    player who came back would hold up every rival in turn.
    """
    last_round = planned_rounds(tournament.plan, len(tournament.starters))
    busy: set[str] = set()
    reached: dict[str, int] = {}  # the latest round in which each has had a room
    for _, _, fixture in slots:
        if fixture.room and fixture.places is None:
            busy.update(fixture.names)
        if fixture.room and fixture.round <= last_round:
            for name in fixture.names:
                reached[name] = fixture.round
    busy &= present
    spoken_for, behind = set(busy), []
    for slot in playable:
        number, names = slot.fixture.round, present.intersection(slot.fixture.names)
        if number > last_round or any(reached.get(name, 0) > number for name in names):
            behind.append((slot, names))
            continue
        if spoken_for.isdisjoint(names):
            busy |= names
            yield slot
        spoken_for |= names
    for slot, names in behind:
        if busy.isdisjoint(names):
            busy |= names
            yield slot


def _side_by_side(
    under_way: Sequence[Slot], playable: Sequence[Slot], present: set[str]
) -> Iterator[Slot]:
    """Yield the games that can go beside those under way, in the schedule's order.

    A return game waits for the first, or one could play the rival's own moves back at them.
    """
    tables = {frozenset(slot.fixture.names) for slot in under_way}
    games = Counter(name for slot in under_way for name in slot.fixture.names)
    for slot in playable:
        table = frozenset(slot.fixture.names)
        has_time = all(games[name] < GAMES_SIDE_BY_SIDE for name in table & present)
        if has_time and table not in tables:
            tables.add(table)
            games.update(table)
            yield slot
