"""A league as the folder that a teacher grades from."""

from pathlib import Path

from msgspec.structs import asdict, replace

from ketting import replay
from ketting.errors import KettingError
from ketting.protocol import leagues as wire
from ketting_client.connection import Connection
from ketting_client.coursework.same_code import STARTER, starters, twins
from ketting_client.league import handed_in, standings, transfer
from ketting_client.matches.contest.grading import GradingFolder
from ketting_client.matches.contest.report_page import Heading
from ketting_client.matches.contest.standings import ContestRow
from ketting_client.matches.entry_admission import ContestEntrant
from ketting_client.matches.played import PlayedGame
from ketting_client.terminal.wording import counted, sentence


class ExportedRow(ContestRow, kw_only=True):
    tiebreak: float | None
    byes: int
    bye_points: float
    version: int | None
    latest: int | None
    rating: int | None
    margin: int | None
    listed_as: str | None
    player: str | None


async def export(connection: Connection, league: wire.League, path: Path) -> int:
    """Write a league's folder, and count its games: the final's, or else all that are kept."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):  # no mixing with other games
        raise KettingError(f"{path} is not an empty folder: choose another, or empty it")
    code = league.league
    results = (await connection.request(wire.GetLeagueResults(code), wire.LeagueResults)).rows
    folder = GradingFolder(path, [await _entrant(connection, code, own) for own in results])
    read = {
        own.name: await handed_in.save(connection, code, own, folder.of(own.name))
        for own in results
    }
    missing = await _save_games(connection, league, results, folder)
    counted_here = {row.name: row for row in folder.rows()}
    rows = [_row(league, own, results, counted_here[own.name]) for own in results]
    # From the files, since a version that no worker has built may be a copy too.
    same_as = twins({name: each.fingerprint for name, each in read.items()})
    for row in rows:
        row.language, row.same_as = read[row.name].language or row.language, same_as.get(row.name)
        if read[row.name].fingerprint in starters():
            row.note = f"{row.note} {sentence(STARTER)}"
    folder.finish(_heading(league, missing), rows)
    return folder.tally.games


async def _entrant(
    connection: Connection, code: str, own: wire.LeagueResult
) -> tuple[ContestEntrant, str]:
    log = own.player and await handed_in.build_log(connection, code, own.player, own.version)
    return ContestEntrant(own.name, problem=own.problem), log or ""


async def _save_games(
    connection: Connection,
    league: wire.League,
    results: list[wire.LeagueResult],
    folder: GradingFolder,
) -> int:
    """Return how many can't be saved: too long ones, and those of an erased player."""
    names, missing = {own.player: own.name for own in results}, 0
    for listed in await _games(connection, league):
        request = wire.GetLeagueGame(league.league, listed.number)
        game = await connection.request(request, wire.LeagueReplay)
        if game.replay and names.keys() >= set(game.game.names):
            conduct = map(transfer.conduct_of, listed.outcomes, (log or "" for log in game.logs))
            played = replay.read(game.replay)
            players = tuple(replace(each, name=names[each.name]) for each in played.players)
            folder.save(PlayedGame(listed.number, replace(played, players=players), list(conduct)))
        else:
            missing += 1
    return missing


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
    league: wire.League, own: wire.LeagueResult, results: list[wire.LeagueResult], here: ContestRow
) -> ExportedRow:
    """Merge the server's figures with those that only the games themselves give."""
    row = ExportedRow(**asdict(here) | asdict(own))
    if not row.place:
        row.best_place = row.worst_place = None
    elif league.total is None:
        row.best_place, row.worst_place = _places_by_rating(own, results)
    else:
        row.best_place = min(here.best_place or 1, row.place)
        row.worst_place = max(here.worst_place or row.place, row.place)
    return row


def _places_by_rating(own: wire.LeagueResult, rows: list[wire.LeagueResult]) -> tuple[int, int]:
    """Bound a place: behind all who are surely better, and ahead of all who are surely worse."""
    placed = [row for row in rows if row.place]

    def is_above(one: wire.LeagueResult, other: wire.LeagueResult) -> bool:
        lead = (one.rating or 0) - (other.rating or 0)
        return lead > 0 and lead**2 > (one.margin or 0) ** 2 + (other.margin or 0) ** 2

    better, worse = sum(is_above(r, own) for r in placed), sum(is_above(own, r) for r in placed)
    return 1 + better, len(placed) - worse


def _heading(league: wire.League, missing: int) -> Heading:
    caveat, warnings = "", []
    if league.total is None:
        caveat = "The final has not been played."
        warnings.append("The cross table and the times also count the games of earlier versions.")
        order, columns = standings.BY_RATING, {"Rating": "rating"}
    else:
        if league.status != "over":
            caveat = f"The final is not over: {league.games} of {league.total} games are done."
        if any(row.status == "removed" and row.games for row in league.rows):
            warnings.append("The games that a removed entrant played stand, and it lost the rest.")
        order, columns = standings.BY_POINTS, {"Tiebreak": "tiebreak"}
        columns |= {it.capitalize(): field for it, field in standings.bye_columns(league).items()}
    if missing:
        warnings.append(f"The replays of {counted(missing, 'game')} are not kept.")
    title, terms = league.title or league.league, transfer.rules_of(league).in_words()
    return Heading(title, terms, [*filter(None, [caveat]), *warnings], order, columns, caveat)
