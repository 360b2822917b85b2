"""What the networks are shown: the chain map, and the features that are kept up to date."""

import random

from hypothesis import given
from hypothesis import strategies as st

from ketting.chain import Board, Game
from ketting_client.ai.engine import weights
from ketting_client.ai.engine.accumulator import MAX_PLY, update
from ketting_client.ai.engine.attacks import is_quiet, list_attacks
from ketting_client.ai.engine.convert import cell_at, set_up
from ketting_client.ai.engine.moves import listed_move
from ketting_client.ai.engine.position import FIRST
from ketting_client.ai.engine.search import Search
from ketting_client.ai.native.compiler import entry
from ketting_client.ai.native.records import new
from tests.client.ai.positions import eventful_game

SEARCH, FRESH = new(Search), new(Search)
TOP_CHAIN = [(1, 1), (2, 1), (2, 1), (3, 1), (3, 1)]
CORNER_CHAIN = [(1, 1), (2, 1), (2, 1), (1, 2), (1, 2)]


@entry
def complete(search, networks, accumulator, earlier):
    update(accumulator, earlier, networks.value.tables, search.features, search.scratch)
    list_attacks(accumulator.position, accumulator.chain_map, search.moves[0])
    return is_quiet(accumulator.position, accumulator.chain_map)


@entry
def listed_cell(moves, index):
    return listed_move(moves, index)[0]


def accumulator_of(game, search=FRESH, ply=0):
    accumulator, earlier = search.line[ply], search.line[ply - 1] if ply else search.blank
    set_up(accumulator.position, game)
    return accumulator, complete(search, weights.shipped("duel"), accumulator, earlier)


def facts(accumulator, game):
    cells, seats = slice(FIRST, accumulator.position.end), list(game.alive)
    chain_map = accumulator.chain_map
    parts = (
        chain_map.roles[cells],
        chain_map.threats[cells],
        accumulator.safe[seats],
        accumulator.pools[seats],
    )
    return [part.tolist() for part in (*parts, accumulator.everyone)], chain_map.attacks


def attacks(game):
    _, quiet = accumulator_of(game)
    moves = FRESH.moves[0]
    return [cell_at(game.board, listed_cell(moves, index)) for index in range(moves.count)], quiet


def after(first_seat, second_seat):
    game = Game(Board(5, 5))
    for first, second in zip(first_seat, second_seat, strict=True):
        game = game.play(*first).play(*second)
    return game


@given(st.integers(0, 2**32))
def test_an_accumulator_made_from_the_last_equals_one_made_from_nothing(seed):
    for turn, game in enumerate(eventful_game(random.Random(seed), max_side=10)):
        carried, _ = accumulator_of(game, SEARCH, turn % MAX_PLY)
        assert facts(carried, game) == facts(accumulator_of(game)[0], game)


def test_a_chain_that_only_captures_is_no_attack_but_a_threat():
    game = after(TOP_CHAIN, [(2, 2), (5, 5), (4, 4), (3, 4), (2, 4)])
    assert attacks(game) == ([], True)
    accumulator, _ = accumulator_of(game)
    threatened = accumulator.chain_map.threats[: accumulator.position.end].nonzero()[0]
    assert [cell_at(game.board, cell) for cell in threatened] == [(2, 2)]
    assert accumulator.safe[[1, 2]].tolist() == [3, 4]


def test_a_chain_that_sets_off_a_rival_is_listed_once():
    (trigger,), quiet = attacks(after(TOP_CHAIN, [(4, 1), (4, 1), (5, 5), (4, 4), (3, 4)]))
    assert trigger in TOP_CHAIN
    assert not quiet


def test_a_rival_that_is_fed_from_two_sides_is_set_off_too():
    (trigger,), quiet = attacks(after(CORNER_CHAIN, [(2, 2), (2, 2), (5, 5), (4, 4), (3, 4)]))
    assert trigger in CORNER_CHAIN
    assert not quiet


def test_two_critical_cells_of_two_seats_make_an_attack():
    assert attacks(after([(1, 1), (5, 5)], [(2, 1), (2, 1)])) == ([(1, 1)], False)
