"""Each player's rating in each game."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

import msgspec

from ketting.protocol import Rated, Rating, Ratings, RoomSummary
from ketting.protocol.codec import as_text
from ketting.text import printable
from ketting_server.pairing.ratings import PROVISIONAL_GAMES, Skill
from ketting_server.store.damage import Damaged, damage_in, readable, reading
from ketting_server.store.database import Database, Row, marks
from ketting_server.store.listings import bad_cursor, read_summary

_PAGE = 100
_COLUMNS = "name, game, mu, sigma, rating, games"
_LISTED = "FROM ratings JOIN players USING (name) WHERE game = ? AND banned = 0"

# Far beyond what games lead to. Anything else would spoil the ratings of rivals too.
_Mu = Annotated[float, msgspec.Meta(gt=-1e6, lt=1e6)]
_Sigma = Annotated[float, msgspec.Meta(gt=0, lt=1e3)]


def skills_for_change(db: Database, game: str, names: Sequence[str]) -> list[Skill | None]:
    """Read skills and keep other changes waiting. A player whose row is damaged has None."""
    db.take_turns()  # two nodes may end games of one player at the same moment
    query = f"SELECT {_COLUMNS} FROM ratings WHERE game = ? AND name IN {marks(len(names))}"
    rows = db.rows(query, game, *names)
    known = dict.fromkeys(row[0] for row in rows) | dict(readable(rows, _skill))
    return [known.get(name, Skill()) for name in names]


def save_after_game(db: Database, game: str, name: str, skill: Skill) -> None:
    db.run(
        "INSERT INTO ratings VALUES (?, ?, ?, ?, ?, 1) ON CONFLICT (game, name) DO UPDATE SET"
        " mu = excluded.mu, sigma = excluded.sigma, rating = excluded.rating,"
        " games = ratings.games + 1",
        *(game, name, skill.mu, skill.sigma, skill.rating),
    )


def save_changes(db: Database, number: int, summary: RoomSummary) -> None:
    db.run("UPDATE rooms SET summary = ? WHERE number = ?", as_text(summary), number)


def changes(db: Database, room: str) -> Rated | None:
    row = db.row("SELECT number, id, summary FROM rooms WHERE id = ?", room)
    return Rated(room, read_summary(row).changes) if row else None


def of_player(db: Database, game: str, name: str) -> Ratings:
    rows = db.rows(f"SELECT {_COLUMNS}, bot {_LISTED} AND name = ?", game, name)
    return Ratings(_ranked(db, game, readable(rows, _listed)), None)


def leaderboard(db: Database, game: str, after: str | None) -> Ratings:
    cursor = re.fullmatch("(-?[0-9]{1,9}) (.*)", "999999999 " if after is None else after)
    if cursor is None or printable(cursor[2]) != cursor[2]:
        raise bad_cursor()
    below, after_name = int(cursor[1]), cursor[2]
    rows = db.rows(
        f"SELECT {_COLUMNS}, bot {_LISTED} AND rating <= ? AND (rating < ? OR name > ?)"
        f" ORDER BY rating DESC, name LIMIT {_PAGE + 1}",
        *(game, below, below, after_name),
    )
    page = _ranked(db, game, readable(rows[:_PAGE], _listed))
    more = page and len(rows) > _PAGE
    return Ratings(page, f"{page[-1].rating} {page[-1].name}" if more else None)


def find_damage(db: Database) -> Iterator[Damaged]:
    return damage_in(db.batches(f"SELECT {_COLUMNS} FROM ratings"), _skill)


def _skill(row: Row) -> tuple[str, Skill]:
    with reading(f"the {row[1]} rating of {row[0]!r}"):
        name, _, mu, sigma, _, _ = msgspec.convert(row, tuple[str, str, _Mu, _Sigma, int, int])
    return name, Skill(mu, sigma)


def _listed(row: Row) -> Row:
    _skill(row[:-1])
    name, *_, rating, games, bot = row
    return name, bot, rating, games


def _ranked(db: Database, game: str, rows: Sequence[Row]) -> list[Rating]:
    """Give their ranks to rows that follow each other on the leaderboard."""
    if not rows:
        return []
    first, _, best, _ = rows[0]
    higher, earlier = db.rows(
        "SELECT count(*) FILTER (WHERE rating > ?), count(*) FILTER (WHERE rating > ? OR name < ?)"
        f" {_LISTED} AND rating >= ?",
        *(best, best, first, game, best),
    )[0]
    ranks, page = {best: higher + 1}, []
    for position, (name, bot, rating, games) in enumerate(rows, earlier + 1):
        rank = ranks.setdefault(rating, position)
        page.append(Rating(name, bool(bot), rating, games, games < PROVISIONAL_GAMES, rank))
    return page
