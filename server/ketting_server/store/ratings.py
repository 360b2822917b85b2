"""Each player's rating in each game."""

import re
from collections.abc import Sequence

import msgspec

from ketting.protocol import Rated, Rating, Ratings, RoomSummary
from ketting.protocol.codec import to_json
from ketting.text import printable
from ketting_server.contest.ratings import PROVISIONAL_GAMES, Skill
from ketting_server.store.database import Database, Row, marks
from ketting_server.store.listings import bad_cursor

_PAGE = 100
_LISTED = "FROM ratings JOIN players USING (name) WHERE game = ? AND banned = 0"


def skills_for_change(db: Database, game: str, names: Sequence[str]) -> list[Skill]:
    db.lock("ratings")  # two nodes may end games of one player at the same moment
    rows = db.rows(
        f"SELECT name, mu, sigma FROM ratings WHERE game = ? AND name IN {marks(len(names))}",
        *(game, *names),
    )
    known = {name: Skill(mu, sigma) for name, mu, sigma in rows}
    return [known.get(name, Skill()) for name in names]


def save_after_game(db: Database, game: str, name: str, skill: Skill) -> None:
    db.run(
        "INSERT INTO ratings VALUES (?, ?, ?, ?, ?, 1) ON CONFLICT (game, name) DO UPDATE SET"
        " mu = excluded.mu, sigma = excluded.sigma, rating = excluded.rating,"
        " games = ratings.games + 1",
        *(game, name, skill.mu, skill.sigma, skill.rating),
    )


def save_changes(db: Database, number: int, summary: RoomSummary) -> None:
    db.run("UPDATE rooms SET summary = ? WHERE number = ?", to_json(summary).decode(), number)


def changes(db: Database, room: str) -> Rated | None:
    summary = db.value("SELECT summary FROM rooms WHERE id = ?", room)
    return Rated(room, msgspec.json.decode(summary, type=RoomSummary).changes) if summary else None


def of_player(db: Database, game: str, name: str) -> Ratings:
    rows = db.rows(f"SELECT name, bot, rating, games {_LISTED} AND name = ?", game, name)
    return Ratings(_ranked(db, game, rows), None)


def leaderboard(db: Database, game: str, after: str | None) -> Ratings:
    cursor = re.fullmatch("(-?[0-9]{1,9}) (.*)", "999999999 " if after is None else after)
    if cursor is None or printable(cursor[2]) != cursor[2]:
        raise bad_cursor()
    below, after_name = int(cursor[1]), cursor[2]
    rows = db.rows(
        f"SELECT name, bot, rating, games {_LISTED} AND rating <= ? AND (rating < ? OR name > ?)"
        f" ORDER BY rating DESC, name LIMIT {_PAGE + 1}",
        *(game, below, below, after_name),
    )
    page = _ranked(db, game, rows[:_PAGE])
    return Ratings(page, f"{page[-1].rating} {page[-1].name}" if len(rows) > _PAGE else None)


def _ranked(db: Database, game: str, rows: Sequence[Row]) -> list[Rating]:
    """For rows that follow each other on the leaderboard."""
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
