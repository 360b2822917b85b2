"""Handing in a version. Each piece is a commit of its own, so that no move waits for a file."""

from ketting.protocol import Code, Refused
from ketting.protocol.leagues import Submit
from ketting.reasons import Reason
from ketting_server.leagues.queries import entrants, leagues, versions
from ketting_server.leagues.rules import checks
from ketting_server.leagues.rules.records import (
    Author,
    Build,
    Contender,
    StoredLeague,
    StoredVersion,
)
from ketting_server.limits import Limits
from ketting_server.rate_limit import too_many
from ketting_server.rosters import members
from ketting_server.store import players
from ketting_server.store.database import Database, now_ms

#: Of each entrant. An older one is kept only while it plays.
KEPT_VERSIONS = 100


def roster_line(db: Database, code: str, name: str) -> str | None:
    """Find the line for a first piece, outside its commit, since comparing names takes a while."""
    league, entrant = leagues.get(db, code), entrants.find(db, code, name)
    checks.check_hand_in(league, entrant, now_ms())
    return None if entrant else members.find_line(db, code, name)


def add_piece(
    db: Database, name: str, wish: Submit, piece: bytes, line: str | None, limits: Limits
) -> int | None:
    """Store a piece, unless it is there already. Returns the version's number once it is whole."""
    league = leagues.get_for_change(db, wish.league)
    entrant = entrants.find(db, league.code, name)
    version = entrant and versions.sent_with(db, entrant.id, wish.key)
    if version and version.build is not Build.UPLOADING:
        return version.seat.version
    _check_open_to(db, league, entrant)
    if not version and not wish.offset:
        entrant = entrant or _admit(db, league.code, name, line)
        version = _begin(db, entrant, wish)
    if not (entrant and version) or wish.offset > version.size:
        raise Refused(Code.BAD_MESSAGE, Reason.PIECE_MISSING())
    if wish.offset == version.size and piece:
        _make_room(db, name, len(piece), limits)
        versions.add_piece(db, version, piece)
    if wish.more:
        return None
    number = version.seat.version
    versions.set_build(db, version.entry, Build.WAITING)
    entrants.set_latest(db, entrant.id, number)
    versions.delete(db, versions.up_to(db, entrant.id, number - KEPT_VERSIONS, but=entrant.playing))
    leagues.note_change(db, league.code)
    return number


def _check_open_to(db: Database, league: StoredLeague, entrant: Author | None) -> None:
    checks.check_hand_in(league, entrant, now_ms())
    if entrant and entrant.is_out:
        raise Refused(Code.NOT_ALLOWED, Reason.REMOVED_FROM_LEAGUE())
    if (organiser := players.find(db, league.organiser)) is None or organiser.banned:
        raise Refused(Code.NOT_ALLOWED, Reason.LEAGUE_CLOSED())


def _admit(db: Database, code: str, name: str, line: str | None) -> Author:
    everyone = len(entrants.names(db, code))
    if entrants.count(db, code) >= checks.MAX_ENTRANTS or everyone >= 2 * checks.MAX_ENTRANTS:
        raise Refused(
            Code.ROOM_FULL, Reason.TOO_MANY_ENTRANTS(what="league", n=checks.MAX_ENTRANTS)
        )
    members.take_line(db, code, line, name)
    return entrants.add(db, code, name)


def _begin(db: Database, entrant: Author, wish: Submit) -> StoredVersion | None:
    seat = Contender(entrant.id, entrant.latest + 1)
    if unfinished := versions.in_seat(db, seat):
        versions.delete(db, [unfinished.entry])
    versions.begin_upload(db, wish.league, seat, wish.key, wish.file)
    return versions.in_seat(db, seat)


def _make_room(db: Database, name: str, size: int, limits: Limits) -> None:
    most = limits.entry_bytes_per_player
    while most and versions.bytes_of(db, name) + size > most:
        if (entry := versions.oldest_spare_file(db, name)) is None:
            raise too_many(f"this server keeps {most / 2**20:g} MB of entries for a name")
        versions.delete_file(db, entry)
