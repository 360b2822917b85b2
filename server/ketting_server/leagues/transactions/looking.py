"""What people read of a league. Source, logs and faults are for their author and the organisers."""

import base64
from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from ketting.protocol import Code, Player, Refused
from ketting.protocol import leagues as wire
from ketting.reasons import Reason
from ketting.replay import ChainReplay
from ketting_server.leagues.queries import entrants, games, leagues, versions
from ketting_server.leagues.rules import results, views
from ketting_server.leagues.rules.records import Moment, StoredGame
from ketting_server.leagues.transactions import hand_in
from ketting_server.leagues.transactions.organising import entrant_named, field_of
from ketting_server.rosters import members
from ketting_server.store.database import Database

#: Whether the asker may see the source, logs and faults of this author.
IsInside = Callable[[str], bool]

_REMEMBERED = 64


class Reader(NamedTuple):
    name: str  # empty for a visitor
    is_inside: IsInside


class StandingsCache:
    """Works out a league's rows once after each change, however many ask. For one thread."""

    def __init__(self) -> None:
        self._known: OrderedDict[str, tuple[int, list[wire.LeagueRow], int]] = OrderedDict()

    def read(self, db: Database, code: str, reader: Reader, moment: Moment) -> wire.League:
        league = leagues.get(db, code)
        if (known := self._known.pop(code, None)) is None or known[0] != league.revision:
            rows = views.rows(league, field_of(db, code), games.of_final(db, code))
            known = league.revision, rows, members.count(db, league.group or code)
        self._known[code] = known
        if len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)
        shown = views.shown(league, known[1], known[2], reader.is_inside, moment.now)
        shown.hand_in = hand_in.prospect(db, league, reader.name, moment.now)
        if reader.is_inside(league.organiser) and not shown.total:
            shown.unbuilt = views.unbuilt(league, field_of(db, code), moment)
        return shown


def to_grade(db: Database, is_inside: IsInside, wish: wire.GetLeagueResults) -> wire.LeagueResults:
    league = leagues.get(db, wish.league)
    field, roster = field_of(db, league.code), members.of(db, league.group or league.code)
    rows = views.rows(league, field, games.of_final(db, league.code))
    return wire.LeagueResults(results.results(league, rows, field, roster))


def list_versions(db: Database, is_inside: IsInside, wish: wire.GetVersions) -> wire.Versions:
    league = leagues.get(db, wish.league)
    entrant = entrant_named(db, league.code, wish.name)
    inside = is_inside(entrant.name)
    found = [
        views.version(league, each, inside, versions.log(db, each.entry) if wish.version else None)
        for each in versions.of_entrant(db, entrant.id)
        if wish.version in (None, each.seat.version)
    ]
    return wire.Versions(entrant.name, found)


def download(db: Database, is_inside: IsInside, wish: wire.Download) -> wire.Piece:
    league = leagues.get(db, wish.league)
    version = versions.find(db, league.code, wish.entry)
    author = entrants.get(db, version.seat.entrant).name if version else league.organiser
    if not is_inside(author):
        raise Refused(Code.NOT_ALLOWED, "only its author and the organiser can see an entry")
    if not (version and version.size):
        raise Refused(Code.NOT_ALLOWED, Reason.FILE_GONE())
    if (piece := versions.piece(db, version.entry, wish.offset)) is None:
        raise Refused(Code.BAD_MESSAGE, "no piece of that file starts at `offset`")
    more = wish.offset + len(piece) < version.size
    return wire.Piece(version.file, base64.b64encode(piece).decode(), more)


def list_games(db: Database, is_inside: IsInside, wish: wire.GetLeagueGames) -> wire.LeagueGames:
    code = leagues.get(db, wish.league).code
    entrant = None if wish.name is None else entrant_named(db, code, wish.name).id
    found, following = games.page(db, code, entrant, wish.after)
    names = entrants.names(db, code)
    return wire.LeagueGames([views.game(game, names) for game in found], following)


def one_game(db: Database, is_inside: IsInside, wish: wire.GetLeagueGame) -> wire.LeagueReplay:
    code = leagues.get(db, wish.league).code
    game = _finished(db, code, wish.number)
    shown, logs = views.game(game, entrants.names(db, code)), games.logs(db, code, game.number)
    played = games.replay(db, code, game.number, [Player(name, bot=True) for name in shown.names])
    own_logs = [
        logs.get(seat.entrant, "") if is_inside(name) else None
        for seat, name in zip(game.seats, shown.names, strict=True)
    ]
    return wire.LeagueReplay(shown, played, own_logs)


def replay_of(db: Database, code: str, number: int) -> ChainReplay:
    """A game's replay with nameless players, which is enough to play it again."""
    game = _finished(db, leagues.get(db, code).code, number)
    if not (played := games.played(db, code, number)):
        raise Refused(Code.NOT_ALLOWED, "that game was too long to keep as a replay")
    return replace(played, players=(Player("", bot=True),) * len(game.seats))


def _finished(db: Database, code: str, number: int) -> StoredGame:
    if not ((game := games.find(db, code, number)) and game.outcomes):
        raise Refused(Code.NOT_ALLOWED, Reason.GAME_GONE())
    return game
