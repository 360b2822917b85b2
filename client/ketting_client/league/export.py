"""A league as the folder that a teacher grades from."""

from contextlib import suppress
from pathlib import Path

from msgspec.structs import asdict, replace

from ketting import replay
from ketting.errors import InvalidInput, KettingError
from ketting.protocol import leagues as wire
from ketting_client.connection import Connection
from ketting_client.entries import files
from ketting_client.entries.entry import Entry
from ketting_client.league import transfer
from ketting_client.matches.contest import grading
from ketting_client.matches.contest.report_page import Heading
from ketting_client.matches.contest.standings import ContestRow
from ketting_client.matches.entry_admission import ContestEntrant
from ketting_client.matches.played import PlayedGame
from ketting_client.terminal.roster_names import RosterNames
from ketting_client.terminal.wording import counted

_WHY_NOT = {"waiting": "it has not been built yet", "removed": "it was removed from the league"}


class ExportedRow(ContestRow, kw_only=True):
    version: int
    rating: int | None
    margin: int | None
    listed_as: str | None


class MemberRow(ExportedRow, kw_only=True):
    student_id: str | None


async def export(connection: Connection, league: wire.League, path: Path) -> int:
    """Write a league's folder, and count its games: the final's, or else all that are kept."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):  # no mixing with other games
        raise KettingError(f"{path} is not an empty folder: choose another, or empty it")
    code, versions = league.league, [await _version(connection, league, row) for row in league.rows]
    names = await RosterNames.fetch(connection, league.group)
    student_ids = [names.student_id(row.name) for row in league.rows]
    league = names.league(league)
    entrants = [
        (
            ContestEntrant(row.name, problem=row.problem or _WHY_NOT.get(row.status)),
            version.log or "",
        )
        for row, version in zip(league.rows, versions, strict=True)
    ]
    folder, languages, missing = grading.GradingFolder(path, entrants), {}, 0
    for row, version in zip(league.rows, versions, strict=True):
        languages[row.name], packed = await _source(connection, code, version)
        if packed:
            folder.add_source(row.name, packed)
    for listed in await _games(connection, league):
        game = await connection.request(wire.GetLeagueGame(code, listed.number), wire.LeagueReplay)
        if game.replay and languages.keys() >= set(map(names.of, game.game.names)):
            conduct = map(transfer.conduct_of, listed.outcomes, (log or "" for log in game.logs))
            played = replay.read(game.replay)
            played = replace(played, players=tuple(names.rows(played.players)))
            folder.save(PlayedGame(listed.number, played, list(conduct)))
        else:
            missing += 1
    counted_here = {row.name: row for row in folder.rows()}
    rows = [_row(league, row, counted_here[row.name], languages[row.name]) for row in league.rows]
    if league.group:
        numbered = zip(rows, student_ids, strict=True)
        rows = [MemberRow(**asdict(row), student_id=id_) for row, id_ in numbered]
    terms = transfer.rules_of(league).in_words()
    folder.finish(Heading(league.title or code, terms, _warnings(league, missing)), rows)
    return folder.tally.games


async def _version(
    connection: Connection, league: wire.League, row: wire.LeagueRow
) -> wire.Version:
    request = wire.GetVersions(league.league, row.name, row.version)
    return (await connection.request(request, wire.Versions)).versions[0]


async def _source(
    connection: Connection, code: str, version: wire.Version
) -> tuple[str | None, bytes | None]:
    """Fetch a version's language and its files as a zip, as far as it has them."""
    language = packed = None
    with suppress(InvalidInput):  # which is that entry's problem already
        if version.entry:
            found = files.read_upload(*await transfer.download(connection, code, version.entry))
            packed = files.pack(found)
            language = Entry.of(found).recipe.language
    return language, packed


async def _games(connection: Connection, league: wire.League) -> list[wire.LeagueGame]:
    """Fetch the games to export, oldest first, so that faults are listed in their order."""
    found: list[wire.LeagueGame] = []
    request = wire.GetLeagueGames(league.league)
    while True:
        page = await connection.request(request, wire.LeagueGames)
        wanted = [game for game in page.games if game.round or league.total is None]
        found += wanted
        if page.next is None or len(wanted) < len(page.games):
            return found[::-1]
        request = wire.GetLeagueGames(league.league, after=page.next)


def _row(
    league: wire.League, own: wire.LeagueRow, here: ContestRow, language: str | None
) -> ExportedRow:
    """Merge the server's figures, with those that only the games themselves give."""
    known = {
        name: value for name, value in asdict(own).items() if name in ExportedRow.__struct_fields__
    }
    known |= {"language": language, "problem": here.problem}
    row = ExportedRow(**asdict(here) | known)
    if league.total is None:
        row.score = own.points / (own.games * _rivals(league)) if own.games else 0
        row.best_place, row.worst_place = _places_by_rating(own, league.rows)
    elif row.place:
        row.score = row.score or 0
        row.best_place = min(here.best_place or 1, row.place)
        row.worst_place = max(here.worst_place or row.place, row.place)
    if not row.place:
        row.score = row.best_place = row.worst_place = None
    return row


def _rivals(league: wire.League) -> int:
    playing = sum(row.place is not None for row in league.rows)
    return max(min(int(league.settings["seats"]), playing) - 1, 1)


def _places_by_rating(own: wire.LeagueRow, rows: list[wire.LeagueRow]) -> tuple[int, int]:
    """Bound a place: behind all who are surely better, and ahead of all who are surely worse."""
    placed = [row for row in rows if row.place]

    def is_above(one: wire.LeagueRow, other: wire.LeagueRow) -> bool:
        lead = (one.rating or 0) - (other.rating or 0)
        return lead > 0 and lead**2 > (one.margin or 0) ** 2 + (other.margin or 0) ** 2

    better, worse = sum(is_above(r, own) for r in placed), sum(is_above(own, r) for r in placed)
    return 1 + better, len(placed) - worse


def _warnings(league: wire.League, missing: int) -> list[str]:
    warnings = []
    if league.total is None:
        warnings.append(
            "The final has not been played. Places go by the rating of each entrant's last good "
            "version; the cross table and the times also count the games of earlier versions."
        )
    elif league.status != "over":
        warnings.append(f"The final is not over: {league.games} of {league.total} games are done.")
    if league.total is not None and any(row.status == "removed" for row in league.rows):
        warnings.append(
            "Places and points count a removed entrant's games as lost. "
            "The score and the cross table have them as they were played."
        )
    if missing:
        warnings.append(f"The replays of {counted(missing, 'game')} are not kept.")
    return warnings
