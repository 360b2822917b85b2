"""A league's games. Those without an end are the queue from which workers take."""

from collections.abc import Iterator, Sequence

import msgspec

from ketting.protocol import Player
from ketting.protocol.codec import as_text
from ketting.protocol.leagues import Outcome
from ketting.replay import ChainReplay, write
from ketting_server.coaching.queries import Shelf
from ketting_server.leagues.rules.records import Contender, JobLease, Moment, StoredGame
from ketting_server.store.damage import Damaged, damage_in, readable, reading
from ketting_server.store.database import Database, Row, marks
from ketting_server.store.listings import PAGE, read_cursor

_COLUMNS = (
    "league, number, round, board, seed, seats, outcomes, ended_at,"
    " lease_key, lease_until, given_up"
)
_ALL = f"SELECT {_COLUMNS} FROM league_games"
_ONE = "league = ? AND number = ?"
_BY_GAME = ("league_reviews", "league_replays", "league_seats", "league_games")

REVIEWS = Shelf(
    "league_reviews SELECT league, number, ?, ? FROM league_games",
    "SELECT start, piece, league, number FROM league_reviews",
    _ONE,
    lambda code, number: f"game {number} of league {code}",
)

_read_seats = msgspec.json.Decoder(list[Contender]).decode
_read_outcomes = msgspec.json.Decoder(list[Outcome]).decode
_read_fields = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_read_replay = msgspec.json.Decoder(ChainReplay).decode


def add(db: Database, code: str, games: Sequence[StoredGame]) -> None:
    rows = [(code, *it[:4], as_text(it.seats), None, None, *it.lease, it.given_up) for it in games]
    db.insert(f"league_games ({_COLUMNS})", rows)


def find(db: Database, code: str, number: int) -> StoredGame | None:
    row = db.row(f"{_ALL} WHERE {_ONE}", code, number)
    return _game(row) if row else None


def unplayed(db: Database, code: str) -> list[StoredGame]:
    query = f"{_ALL} WHERE league = ? AND ended_at IS NULL ORDER BY number"
    return readable(db.rows(query, code), _game)


def of_final(db: Database, code: str) -> list[StoredGame]:
    """The final's games, oldest first: Swiss pairing goes by the seats that one had last."""
    return readable(db.rows(f"{_ALL} WHERE league = ? AND round > 0 ORDER BY round", code), _game)


def page(
    db: Database, code: str, entrant: str | None, after: str | None
) -> tuple[list[StoredGame], str | None]:
    """A page of the played games, the last drawn first, and the cursor for more."""
    order = f"AND number < ? ORDER BY number DESC LIMIT {PAGE + 1}"
    before = read_cursor(after, 2**62)
    if entrant:
        own = f"SELECT number FROM league_seats WHERE entrant = ? {order}"
        query = f"{_ALL} WHERE league = ? AND number IN ({own}) ORDER BY number DESC"
        rows = db.rows(query, code, entrant, before)
    else:
        rows = db.rows(f"{_ALL} WHERE league = ? AND ended_at IS NOT NULL {order}", code, before)
    return readable(rows[:PAGE], _game), str(rows[PAGE - 1][1]) if len(rows) > PAGE else None


def replay(db: Database, code: str, number: int, players: Sequence[Player]) -> str | None:
    """The file's content. It is stored without its players, whose names may change."""
    text = db.value(f"SELECT replay FROM league_replays WHERE {_ONE}", code, number)
    with reading(f"the replay of game {number} of league {code}"):
        # The steps are left as they are: decoding those of a long game holds the GIL.
        return text and as_text(_read_fields(text) | {"players": players})


def played(db: Database, code: str, number: int) -> ChainReplay | None:
    """The replay without its players."""
    row = db.row(f"SELECT league, number, replay FROM league_replays WHERE {_ONE}", code, number)
    return _replay(row) if row else None


def logs(db: Database, code: str, number: int) -> dict[str, str]:
    """A game's logs, by entrant."""
    return dict(db.rows(f"SELECT entrant, log FROM league_seats WHERE {_ONE}", code, number))


def take(db: Database, code: str, game: StoredGame, moment: Moment) -> bool:
    """Store a game's new lease, and return whether it was still there to be had."""
    free = "ended_at IS NULL AND (lease_until <= ? OR lease_until > ? OR lease_key = ?)"
    change = "UPDATE league_games SET lease_key = ?, lease_until = ?, given_up = ?"
    own = (*game.lease, game.given_up, code, game.number)
    times = (moment.now, moment.horizon)
    return bool(db.run(f"{change} WHERE {_ONE} AND {free}", *own, *times, game.lease.key))


def set_lease(db: Database, code: str, key: str, lease: JobLease) -> None:
    own = "league = ? AND ended_at IS NULL AND lease_key = ?"
    db.run(f"UPDATE league_games SET lease_key = ?, lease_until = ? WHERE {own}", *lease, code, key)


def end(
    db: Database,
    code: str,
    game: StoredGame,
    texts: Sequence[str],
    file: ChainReplay | None,
) -> None:
    """Store a game's result. The lease's key stays, as that of the report that counted."""
    change = f"UPDATE league_games SET outcomes = ?, ended_at = ? WHERE {_ONE}"
    db.run(change, as_text(game.outcomes), game.ended_at, code, game.number)
    seats = zip(game.seats, texts, strict=True)
    db.insert("league_seats", [(code, game.number, seat.entrant, text) for seat, text in seats])
    if file:
        db.insert("league_replays", [(code, game.number, write(file).decode())])


def drop(db: Database, code: str, number: int | None = None) -> None:
    """Delete an unplayed game, or all of those."""
    where = "league = ? AND ended_at IS NULL AND number = coalesce(?, number)"
    db.run(f"DELETE FROM league_games WHERE {where}", code, number)


def dissolve_final(db: Database, code: str) -> None:
    """Keep the games that a final has played as games from before the next one."""
    drop(db, code)
    db.run("UPDATE league_games SET round = 0 WHERE league = ? AND round > 0", code)


def count(db: Database, code: str) -> int:
    return int(db.value("SELECT count(*) FROM league_games WHERE league = ?", code))


def numbers_up_to(db: Database, code: str, last: int, most: int) -> list[int]:
    query = "SELECT number FROM league_games WHERE league = ? AND number <= ? LIMIT ?"
    return [number for (number,) in db.rows(query, code, last, most)]


def ended_before(db: Database, time: int, most: int) -> list[Row]:
    """The league and the number of games before a final, whose ratings don't need them."""
    query = "SELECT league, number FROM league_games WHERE round = 0 AND ended_at < ? LIMIT ?"
    return db.rows(query, time, most)


def delete(db: Database, code: str, numbers: Sequence[int]) -> None:
    for table in _BY_GAME if numbers else ():
        where = f"league = ? AND number IN {marks(len(numbers))}"
        db.run(f"DELETE FROM {table} WHERE {where}", code, *numbers)


def find_damage(db: Database) -> Iterator[Damaged]:
    yield from damage_in(db.batches(_ALL), _game)
    yield from damage_in(db.batches("SELECT league, number, replay FROM league_replays"), _replay)
    yield from REVIEWS.find_damage(db)


def _game(row: Row) -> StoredGame:
    code, number, round_, board, seed, seats, outcomes, ended_at, key, until, given_up = row
    with reading(f"game {number} of league {code}"):
        seats, outcomes = _read_seats(seats), outcomes and _read_outcomes(outcomes)
        assert len(seats) > 1 and len(outcomes or seats) == len(seats), "the seats don't add up"
        own = (int(round_), int(board), int(seed), seats, outcomes, int(ended_at or 0))
        return StoredGame(number, *own, JobLease(key, int(until)), int(given_up))


def _replay(row: Row) -> ChainReplay:
    with reading(f"the replay of game {row[1]} of league {row[0]}"):
        return _read_replay(row[2])
