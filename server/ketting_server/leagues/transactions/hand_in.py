"""Handing in a version. Each piece is a commit of its own, so that no move waits for a file."""

from typing import NamedTuple

from ketting.protocol import Code, Refused
from ketting.protocol.leagues import HandIn, Submit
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
from ketting_server.store.database import Database

#: Of each entrant. An older one is kept only while it plays, or still may.
KEPT_VERSIONS = 100


class Piece(NamedTuple):
    """A piece as it has come in."""

    wish: Submit
    data: bytes
    sender: str
    line: str | None  # of the roster, for a newcomer
    came_at: int  # which is what the deadline goes by, however long a commit takes


def prospect(db: Database, league: StoredLeague, name: str, now: int) -> HandIn:
    """Say what would come of handing in now. Without a name, the roster can't be asked."""
    try:
        entrant = entrants.find(db, league.code, name)
        is_late = _check_open_to(db, league, entrant, now)
        if not entrant:
            if name and (line := members.find_line(db, league.code, name)):
                members.free_line(db, league.code, line, name)
            _check_room(db, league.code)
    except Refused as refusal:
        text, reason, args, _ = refusal.cause
        return HandIn(open=False, message=text, reason=reason, args=args)
    if is_late or league.deadline is None:
        return HandIn(open=True, late=is_late)
    return HandIn(open=True, until=league.deadline, left_ms=league.deadline - now)


def roster_line(db: Database, code: str, name: str, now: int) -> str | None:
    """Find the line for a first piece, outside its commit, since comparing names takes a while."""
    if entrants.find(db, code, name):
        return None
    _check_open_to(db, leagues.get(db, code), None, now)
    return members.find_line(db, code, name)


def add_piece(db: Database, piece: Piece, limits: Limits) -> int | None:
    """Store a piece, unless it is there already. Returns the version's number once it is whole."""
    wish, data, name, line, now = piece
    league = leagues.get_for_change(db, wish.league)
    entrant = entrants.find(db, league.code, name)
    version = entrant and versions.sent_with(db, entrant.id, wish.key)
    if version and version.build is not Build.UPLOADING:
        return version.seat.version
    is_late = _check_open_to(db, league, entrant, now)
    if not version and not wish.offset:
        entrant = entrant or _admit(db, league.code, name, line)
        version = _begin(db, entrant, wish)
    if not (entrant and version) or wish.offset > version.size:
        raise Refused(Code.BAD_MESSAGE, Reason.PIECE_MISSING())
    if wish.offset == version.size and data:
        _make_room(db, name, len(data), limits)
        versions.add_piece(db, version, data)
    if wish.more:
        return None
    number = version.seat.version
    versions.end_upload(db, version.entry, now, is_late)
    entrants.set_latest(db, entrant.id, number)
    versions.delete(db, versions.surplus(db, entrant.id, KEPT_VERSIONS))
    leagues.note_change(db, league.code)
    return number


def _check_open_to(db: Database, league: StoredLeague, entrant: Author | None, now: int) -> bool:
    """Refuse whoever may not hand in now, and return whether they are late."""
    is_late = checks.check_hand_in(league, entrant and _best_build(db, entrant), now)
    if entrant and entrant.is_out:
        raise Refused(Code.NOT_ALLOWED, Reason.REMOVED_FROM_LEAGUE())
    if (organiser := players.find(db, league.organiser)) is None or organiser.banned:
        raise Refused(Code.NOT_ALLOWED, Reason.LEAGUE_CLOSED())
    return is_late


def _best_build(db: Database, entrant: Author) -> Build:
    if entrant.playing:
        return Build.GOOD
    return Build.WAITING if versions.any_waits(db, entrant.id) else Build.FAILED


def _check_room(db: Database, code: str) -> None:
    everyone = len(entrants.names(db, code))
    if entrants.count(db, code) >= checks.MAX_ENTRANTS or everyone >= 2 * checks.MAX_ENTRANTS:
        raise Refused(
            Code.ROOM_FULL, Reason.TOO_MANY_ENTRANTS(what="league", n=checks.MAX_ENTRANTS)
        )


def _admit(db: Database, code: str, name: str, line: str | None) -> Author:
    _check_room(db, code)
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
