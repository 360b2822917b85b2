"""A tournament as its followers see it."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from typing import Any

from msgspec.structs import replace

from ketting.protocol import Fixture, Standing, Standings
from ketting_server.pairing.entrants import Status
from ketting_server.pairing.standings import count_byes, standings
from ketting_server.rooms.games import load_settings
from ketting_server.tournaments.rules.agenda import GAMES_SIDE_BY_SIDE
from ketting_server.tournaments.rules.draw import (
    planned_rounds,
    swiss_bye_points,
    swiss_rounds_left,
    tables_in_a_round,
)
from ketting_server.tournaments.rules.records import Slot, Tournament, TournamentPlan

# For a rough duration: a game fills about two points a cell, and few use all of their time.
_TURNS_PER_CELL = 2
_PERSON_MOVE_MS, _BOT_MOVE_MS = 4_000, 1_000
_SHARE_OF_A_ROUND = 0.75
_SHARE_OF_A_SLOW_TURN = 0.25


def shown(tournament: Tournament, slots: Sequence[Slot]) -> Standings:
    plan, fixtures = tournament.plan, [slot.fixture for slot in slots]
    settings = load_settings(plan.game, plan.settings(0))
    ending = tournament.ending or _unrecorded_ending(tournament, fixtures)
    view = Standings(
        tournament=tournament.code,
        title=plan.title,
        game=plan.game,
        status=tournament.status,
        organiser=tournament.organiser,
        settings=settings.shown(),
        rounds=fixtures[-1].round if fixtures else plan.rounds,
        played=sum(fixture.places is not None for fixture in fixtures),
        total=len(fixtures),
        rows=_rows(tournament, fixtures, is_whole=not ending),
        playing=[fixture for fixture in fixtures if fixture.room and fixture.places is None],
        ending=ending,
        rated=plan.rated and settings.can_be_rated,
        swiss=plan.swiss,
        late_entry=plan.late_entry,
        roster_size=tournament.roster_size,
        co_organisers=tournament.co_organisers,
        starts_at=tournament.starts_at,
        show_up_ms=plan.show_up_ms,
        group=tournament.group,
        slow=plan.is_slow,
    )
    present = [entrant for entrant in tournament.entrants if entrant.status is Status.IN]
    tables = tables_in_a_round(plan, len(present))
    if tournament.status == "waiting" and tables:
        rounds = planned_rounds(plan, len(present))
        view.expected_games = rounds * tables
        game_ms = _game_ms(view.settings, all(each.bot for each in present), plan.side_by_side)
        view.expected_ms = _games_in_a_row(plan, rounds, len(present)) * game_ms
    elif tournament.status == "playing" and plan.swiss and not ending:
        view.rounds = planned_rounds(plan, len(tournament.starters))
        view.total += swiss_rounds_left(tournament, slots) * tables
    return view


def _rows(tournament: Tournament, fixtures: Sequence[Fixture], is_whole: bool) -> list[Standing]:
    plan = tournament.plan
    if plan.swiss:
        return standings(tournament.entrants, fixtures, swiss_bye_points(plan))
    starters = [entrant.name for entrant in tournament.starters]
    last_round = planned_rounds(plan, len(starters))
    byes = count_byes(starters, [each for each in fixtures if each.round <= last_round], plan.seats)
    entrants = [replace(each, byes=byes.get(each.name, 0)) for each in tournament.entrants]
    return standings(entrants, fixtures, None if is_whole else Fraction(0))


def _unrecorded_ending(tournament: Tournament, fixtures: Sequence[Fixture]) -> str | None:
    """Infer a stop from the games that are missing, since format 1 has no other trace of it."""
    plan, starters = tournament.plan, len(tournament.starters)
    if tournament.status == "waiting" or tournament.seed is not None or plan.swiss:
        return None
    if not fixtures:
        return "called_off"
    whole = planned_rounds(plan, starters) * tables_in_a_round(plan, starters)
    return "stopped" if len(fixtures) < whole else None


def _games_in_a_row(plan: TournamentPlan, rounds: int, entrants: int) -> int:
    if plan.swiss or not plan.side_by_side:
        return rounds
    return ceil(rounds / min(max(entrants - plan.seats + 1, 1), GAMES_SIDE_BY_SIDE))


def _game_ms(settings: dict[str, Any], only_bots: bool, is_slow: bool) -> int:
    if "round_ms" in settings:
        return int(_SHARE_OF_A_ROUND * settings["rounds"] * settings["round_ms"])
    usual_ms = _BOT_MOVE_MS if only_bots else _PERSON_MOVE_MS
    if is_slow and not only_bots:
        usual_ms = int(_SHARE_OF_A_SLOW_TURN * settings["move_ms"])
    turns = _TURNS_PER_CELL * settings.get("width", 1) * settings.get("height", 1)
    return int(turns * min(settings.get("move_ms", usual_ms), usual_ms))
