"""Each player's rating in each game."""

import re
from collections.abc import Sequence

from ketting.protocol import Rating, Ratings
from ketting.text import printable
from ketting_server.contest.ratings import PROVISIONAL_GAMES, Skill
from ketting_server.store.database import Database, marks
from ketting_server.store.listings import bad_cursor

_PAGE = 100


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


def leaderboard(db: Database, game: str, after: str | None) -> Ratings:
    cursor = re.fullmatch("(-?[0-9]{1,9}) (.*)", "999999999 " if after is None else after)
    if cursor is None or printable(cursor[2]) != cursor[2]:
        raise bad_cursor()
    below, after_name = int(cursor[1]), cursor[2]
    rows = db.rows(
        "SELECT name, bot, rating, games FROM ratings JOIN players USING (name)"
        " WHERE game = ? AND banned = 0 AND rating <= ? AND (rating < ? OR name > ?)"
        f" ORDER BY rating DESC, name LIMIT {_PAGE + 1}",
        *(game, below, below, after_name),
    )
    page = [
        Rating(name, bool(bot), rating, games, provisional=games < PROVISIONAL_GAMES)
        for name, bot, rating, games in rows[:_PAGE]
    ]
    return Ratings(page, f"{page[-1].rating} {page[-1].name}" if len(rows) > _PAGE else None)
