"""A league as people see it."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import asdict, replace

from ketting.protocol import leagues as wire
from ketting.scoring import places_by
from ketting_server.leagues.rules import final as finals
from ketting_server.leagues.rules.records import (
    Author,
    Build,
    Contender,
    Field,
    LeagueStage,
    Moment,
    StoredGame,
    StoredLeague,
    StoredVersion,
    VersionTally,
)

#: A worker that waits for a job notes that it is there once in this time.
WORKER_SEEN_MS = 20_000

# The real cause may quote the source.
_PUBLIC_PROBLEM = "could not be built or started"
_ERASED = "?"


def rows(
    league: StoredLeague, field: Field, final_games: Sequence[StoredGame]
) -> list[wire.LeagueRow]:
    """Rank the entrants: by rating, and from the final's start by its points."""
    everyone = {id_: row for id_, each in field.entrants.items() if (row := _row(each, field))}
    if league.final and league.final.field:
        everyone = {id_: _with_tally(row, VersionTally()) for id_, row in everyone.items()}
        figures = finals.figures(league.final, field, final_games, league.plan.seats)
        everyone = {id_: replace(row, **figures.get(id_, {})) for id_, row in everyone.items()}
    else:
        rated = [everyone[version.seat.entrant] for version in field.playing()]
        for row, place in zip(rated, places_by([-(it.rating or 0) for it in rated]), strict=True):
            to_be_had = row.games * (min(league.plan.seats, len(rated)) - 1)
            row.place = place
            row.score = round(min(row.points / to_be_had, 1), 4) if to_be_had else None
    return sorted(everyone.values(), key=lambda row: (not row.place, row.place or 0, row.name))


def shown(
    league: StoredLeague,
    all_rows: list[wire.LeagueRow],
    roster_size: int,
    is_inside: Callable[[str], bool],
    now: int,
) -> wire.League:
    """The league as the asker sees it. `is_inside` says whose faults and roster line they may."""
    final = league.final if league.final and league.final.field else None
    return wire.League(
        league=league.code,
        title=league.plan.title,
        status=league.stage.value,
        organiser=league.organiser,
        co_organisers=league.co_organisers,
        settings=asdict(league.plan.terms),
        boards=league.plan.boards,
        deadline=league.deadline,
        late_entry=league.plan.late_entry,
        roster_size=roster_size,
        games=league.games,
        total=finals.total_games(final, league.plan.seats) if final else None,
        working=unseen_ms(league, now) < 2 * WORKER_SEEN_MS,
        rows=[row if is_inside(row.name) else _public(row) for row in all_rows],
        group=league.group,
    )


def unseen_ms(league: StoredLeague, now: int) -> int:
    """How long no worker has asked for a job. The clock may have been set back since."""
    return abs(now - league.worked_at)


def unbuilt(league: StoredLeague, field: Field, moment: Moment) -> list[wire.Unbuilt]:
    """The newest version of each entrant that a final would wait for."""
    if league.stage not in (LeagueStage.OPEN, LeagueStage.CLOSED):
        return []
    waiting, excused = field.waiting(), league.final.without if league.final else ()
    hopeful = field.being_built(moment) | {it.seat.entrant for it in waiting if not it.problem}
    found = []
    for id_, own in {each.seat.entrant: each for each in waiting}.items():
        if id_ in hopeful or id_ not in excused:
            name, instead = field.entrants[id_].name, field.entrants[id_].playing or None
            stuck = id_ not in hopeful
            found.append(wire.Unbuilt(name, own.seat.version, instead, own.problem, stuck))
    return sorted(found, key=lambda each: each.name)


def version(
    league: StoredLeague, own: StoredVersion, inside: bool, log: str | None = None
) -> wire.Version:
    public = wire.Version(
        own.seat.version, own.build.value, own.submitted_at, own.tally.games, *_rating(own)
    )
    if not inside:
        return public
    entry = own.entry if own.size else None
    late = league.is_late(own)
    return replace(public, entry=entry, file=own.file, problem=own.problem, log=log, late=late)


def game(played: StoredGame, names: Mapping[str, str]) -> wire.LeagueGame:
    return wire.LeagueGame(
        played.number,
        played.round,
        [names.get(seat.entrant, _ERASED) for seat in played.seats],
        [seat.version for seat in played.seats],
        played.outcomes or [],
        played.ended_at,
    )


def job_seat(seat: Contender, field: Field) -> wire.JobSeat:
    own, entrant = field.versions.get(seat), field.entrants.get(seat.entrant)
    entry = own.entry if own and field.takes_part(seat) else None
    return wire.JobSeat(entrant.name if entrant else _ERASED, seat.version, entry)


def _row(entrant: Author, field: Field) -> wire.LeagueRow | None:
    if (
        own := field.versions.get(Contender(entrant.id, entrant.playing or entrant.latest))
    ) is None:
        return None
    status = "playing" if entrant.playing else own.build.value
    row = wire.LeagueRow(
        *(entrant.name, None, 0, 0, 0, 0, 0, 0, own.problem, own.seat.version, *_rating(own)),
        status="removed" if entrant.is_out else status,
        latest=entrant.latest,
        listed_as=entrant.listed_as,
    )
    return _with_tally(row, own.tally)


def _with_tally(row: wire.LeagueRow, tally: VersionTally) -> wire.LeagueRow:
    return replace(row, **{name: getattr(tally, name) for name in VersionTally.__struct_fields__})


def _rating(own: StoredVersion) -> tuple[int | None, int | None]:
    """A good version's rating, and a margin of twice its deviation."""
    if own.build is not Build.GOOD:
        return None, None
    return round(own.rating.mean), round(2 * own.rating.deviation)


def _public(row: wire.LeagueRow) -> wire.LeagueRow:
    is_its_own = row.problem and row.status != "waiting"  # or else it is a worker's
    return replace(row, problem=_PUBLIC_PROBLEM if is_its_own else None, listed_as=None)
