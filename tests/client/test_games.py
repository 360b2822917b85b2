import pytest

from ketting import games
from ketting.errors import KettingError
from ketting_client.games import GAMES, game_named, title_of


def test_the_client_knows_every_game_in_the_shared_order():
    assert [game.type for game in GAMES.values()] == list(games.GAMES.values())


def test_a_newer_servers_game_can_be_listed_but_not_played():
    assert title_of("go") == "go"
    with pytest.raises(KettingError, match=r"doesn't know the game .go"):
        game_named("go")


@pytest.mark.parametrize(
    ("game", "taken", "seats"),
    [("chain", 0, 2), ("chain", 1, 2), ("chain", 4, 4), ("sums", 0, 64), ("words", 1, 1)],
)
def test_the_usual_seats(game, taken, seats):
    assert GAMES[game].usual_seats(taken) == seats
