"""What the networks are shown: the survey of chains, and the features that are kept up to date."""

import random

from hypothesis import given
from hypothesis import strategies as st

from ketting.chain import Board, Game
from ketting_client.ai.engine import weights
from ketting_client.ai.engine.convert import cell_at, set_up
from ketting_client.ai.engine.moves import listed_move
from ketting_client.ai.engine.position import FIRST
from ketting_client.ai.engine.raids import is_quiet, list_raids
from ketting_client.ai.engine.search import Search
from ketting_client.ai.engine.view import MAX_PLY, look
from ketting_client.ai.native.compiler import entry
from ketting_client.ai.native.records import new
from tests.ai.positions import eventful_game

SEARCH, FRESH = new(Search), new(Search)
TOP_CHAIN = [(1, 1), (2, 1), (2, 1), (3, 1), (3, 1)]
CORNER_CHAIN = [(1, 1), (2, 1), (2, 1), (1, 2), (1, 2)]


@entry
def complete(search, networks, view, earlier):
    look(view, earlier, networks.value.tables, search.features, search.scratch)
    list_raids(view.position, view.survey, search.moves[0])
    return is_quiet(view.position, view.survey)


@entry
def listed_cell(moves, index):
    return listed_move(moves, index)[0]


def view_of(game, search=FRESH, ply=0):
    view, earlier = search.line[ply], search.line[ply - 1] if ply else search.blank
    set_up(view.position, game)
    return view, complete(search, weights.shipped("duel"), view, earlier)


def facts(view, game):
    cells, seats = slice(FIRST, view.position.end), list(game.alive)
    survey = view.survey
    parts = (survey.roles[cells], survey.threats[cells], view.safe[seats], view.pools[seats])
    return [part.tolist() for part in (*parts, view.everyone)], survey.raids


def raids(game):
    _, quiet = view_of(game)
    moves = FRESH.moves[0]
    return [cell_at(game.board, listed_cell(moves, index)) for index in range(moves.count)], quiet


def after(first_seat, second_seat):
    game = Game(Board(5, 5))
    for first, second in zip(first_seat, second_seat, strict=True):
        game = game.play(*first).play(*second)
    return game


@given(st.integers(0, 2**32))
def test_a_view_made_from_the_last_equals_one_made_from_nothing(seed):
    for turn, game in enumerate(eventful_game(random.Random(seed), max_side=10)):
        carried, _ = view_of(game, SEARCH, turn % MAX_PLY)
        assert facts(carried, game) == facts(view_of(game)[0], game)


def test_a_chain_that_only_captures_is_no_raid_but_a_threat():
    game = after(TOP_CHAIN, [(2, 2), (5, 5), (4, 4), (3, 4), (2, 4)])
    assert raids(game) == ([], True)
    view, _ = view_of(game)
    threatened = view.survey.threats[: view.position.end].nonzero()[0]
    assert [cell_at(game.board, cell) for cell in threatened] == [(2, 2)]
    assert view.safe[[1, 2]].tolist() == [3, 4]


def test_a_chain_that_sets_off_a_rival_is_listed_once():
    (fuse,), quiet = raids(after(TOP_CHAIN, [(4, 1), (4, 1), (5, 5), (4, 4), (3, 4)]))
    assert fuse in TOP_CHAIN
    assert not quiet


def test_a_rival_that_is_fed_from_two_sides_is_set_off_too():
    (fuse,), quiet = raids(after(CORNER_CHAIN, [(2, 2), (2, 2), (5, 5), (4, 4), (3, 4)]))
    assert fuse in CORNER_CHAIN
    assert not quiet


def test_two_critical_cells_of_two_seats_make_a_raid():
    assert raids(after([(1, 1), (5, 5)], [(2, 1), (2, 1)])) == ([(1, 1)], False)
