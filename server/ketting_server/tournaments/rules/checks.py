"""A tournament's rules: who may enter, what its rooms are like and how their games count."""

from collections.abc import Sequence
from typing import Any

from ketting.chain.clock import SLOW_MOVE_MS
from ketting.protocol import Code, Fixture, Player, Refused, RoomSummary
from ketting.reasons import Reason
from ketting.scoring import NO_SHOW, winner
from ketting_server.pairing.entrants import Entrant, Status
from ketting_server.pairing.schedule import MAX_ENTRANTS
from ketting_server.rooms.conduct import Conduct
from ketting_server.rooms.games import load_settings
from ketting_server.rooms.records import Opened
from ketting_server.tournaments.rules.draw import first_round_on
from ketting_server.tournaments.rules.records import Slot, Tournament

_MAX_BARRED = 200


def check_waiting(tournament: Tournament) -> None:
    check_unfinished(tournament)
    if tournament.status != "waiting":
        raise Refused(Code.ROOM_STARTED, Reason.TOURNAMENT_STARTED())


def check_unfinished(tournament: Tournament) -> None:
    if tournament.status == "over" or tournament.ending:
        raise Refused(Code.ROOM_STARTED, Reason.TOURNAMENT_OVER())


def can_start(tournament: Tournament) -> bool:
    return sum(not (it.is_out or it.expelled) for it in tournament.entrants) > 1


def entrant_named(tournament: Tournament, name: str) -> Entrant | None:
    return next((entrant for entrant in tournament.entrants if entrant.name == name), None)


def new_entrant(tournament: Tournament, player: Player) -> Entrant | None:
    """Who to add for an `enter`; None if they have entered already."""
    known = entrant_named(tournament, player.name)
    if player.name in tournament.barred or (known and known.status is Status.REMOVED):
        raise Refused(Code.NOT_ALLOWED, Reason.REMOVED_FROM_TOURNAMENT())
    if known and known.is_out:
        raise Refused(Code.NOT_ALLOWED, Reason.WITHDRAWN())
    if known:
        return None
    (check_unfinished if tournament.plan.late_entry else check_waiting)(tournament)
    if len(tournament.entrants) >= MAX_ENTRANTS:
        raise Refused(Code.ROOM_FULL, Reason.TOO_MANY_ENTRANTS(what="tournament", n=MAX_ENTRANTS))
    late = tournament.status == "playing"
    return Entrant(player.name, player.bot, late=late)


def status_after_withdrawal(
    tournament: Tournament, asker: str, name: str, for_good: bool
) -> Status | None:
    """An entrant's new status; None if no trace is left, so that they can enter again."""
    # Without `for_good`, a withdrawal that the start has overtaken must not be final.
    (check_unfinished if for_good or name != asker else check_waiting)(tournament)
    if name != asker and name in tournament.barred:
        return Status.BARRED if for_good else None
    if (entrant := entrant_named(tournament, name)) is None:
        raise Refused(Code.NOT_SEATED, Reason.NOT_ENTERED(name=name))
    if tournament.status == "playing":
        by_choice = name == asker and entrant.status is not Status.REMOVED
        return Status.WITHDRAWN if by_choice else Status.REMOVED
    if name == asker or not for_good:
        return None
    if len(tournament.barred) >= _MAX_BARRED:
        raise Refused(Code.NOT_ALLOWED, f"{_MAX_BARRED} names are kept out already; use a roster")
    return Status.BARRED


def check_schedule(tournament: Tournament, slots: Sequence[Slot]) -> None:
    """Raises `ValueError` unless the stored games go with the entrants and the plan."""
    plan, names = tournament.plan, {entrant.name for entrant in tournament.entrants}
    for board in range(len(plan.boards)):
        load_settings(plan.game, plan.settings(board))
    if tournament.status == "playing" and len(tournament.starters) < 2:
        raise ValueError("it runs with fewer than two entrants")
    for number, board, fixture in slots:
        if not (names.issuperset(fixture.names) and 0 <= board < len(plan.boards)):
            raise ValueError(f"game {number} has an entrant or a board that isn't there")


def fixture_room(tournament: Tournament, slot: Slot) -> tuple[Opened, list[Player]]:
    """The room for a fixture, with those of its players who still take part.

    It is private if the names are from a roster, or the puzzles are the organiser's.
    """
    plan = tournament.plan
    present = {each.name: each.bot for each in tournament.entrants if each.status is Status.IN}
    players = [Player(name, present[name]) for name in slot.fixture.names if name in present]
    settings = plan.settings(slot.board)
    rated = plan.rated and load_settings(plan.game, settings).can_be_rated
    if "puzzles" in settings:
        settings = _with_unseen_puzzles(tournament, slot)
    if "position" not in settings:  # that needs all its seats, so a short table forfeits
        settings = settings | {"seats": len(players)}
    opened = Opened(
        plan.game,
        settings,
        host=tournament.organiser,
        private=bool(tournament.roster_size or tournament.group) or plan.has_own_puzzles,
        rated=rated,
        lineup=tuple(player.name for player in players),
        tournament=tournament.code,
        show_up_ms=plan.show_up_ms,
        group=tournament.group,
    )
    return opened, players


def _with_unseen_puzzles(tournament: Tournament, slot: Slot) -> dict[str, Any]:
    """A board's settings, in which the organiser's puzzles are each set in one round only.

    That is the first round on their board. Where none is left, the table gets fresh ones.
    """
    plan, number = tournament.plan, slot.fixture.round
    settings = dict(plan.settings(slot.board))
    own = settings.pop("puzzles")
    if number != first_round_on(tournament, slot.board):
        return settings
    earlier = [
        each for board in range(slot.board) for each in plan.settings(board).get("puzzles", ())
    ]
    unseen = [puzzle for puzzle in own if puzzle not in earlier]
    return settings | {"puzzles": unseen, "rounds": len(unseen)} if unseen else settings


def places_in(fixture: Fixture, ended: RoomSummary, conduct: Sequence[Conduct]) -> tuple[int, ...]:
    """The place of each of the fixture's players in its finished room."""
    assert ended.result
    # A game that the operator stopped has no places, and counts as a draw.
    shared = [1] * len(ended.players)
    names = (player.name for player in ended.players)
    places = dict(zip(names, ended.result.places or shared, strict=True))
    places |= dict.fromkeys(_never_came(ended, conduct), NO_SHOW)
    return tuple(places.get(name, NO_SHOW) for name in fixture.names)


def _never_came(ended: RoomSummary, conduct: Sequence[Conduct]) -> list[str]:
    """A slow game starts without its players, so only the clock tells who didn't turn up."""
    assert ended.result
    if not ended.result.places or ended.settings.get("move_ms", 0) < SLOW_MOVE_MS:
        return []
    return [
        player.name
        for seat, (player, own) in enumerate(zip(ended.players, conduct, strict=False), 1)
        if 0 < own.timeouts == own.turns and seat != winner(ended.result.places)
    ]
