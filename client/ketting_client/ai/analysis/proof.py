"""Forced wins: a search that prunes nothing and needs no network.

Every rival tries every cell, and a pass. The attacker only places: were it to pass, its rivals
could all pass too, which brings back the same board, nearer to a stall.
"""

import numpy as np

from ketting.chain import Cell, Game
from ketting.chain.turns import STALLED_ROUNDS
from ketting_client.ai.analysis.effort import Effort
from ketting_client.ai.engine.chains import critical_mask
from ketting_client.ai.engine.convert import cell_at, set_up
from ketting_client.ai.engine.position import (
    FIRST,
    MAX_CELLS,
    PASSING,
    Position,
    Scratch,
    copy,
    holders_of,
    is_over,
    legal_mask,
    play,
    seat_after,
)
from ketting_client.ai.engine.transposition import key_of
from ketting_client.ai.native.compiler import compiled, entry, inlined, int64
from ketting_client.ai.native.intrinsics import bit_count, lowest_bit, monotonic_ns
from ketting_client.ai.native.records import Array, Record, field, new
from ketting_client.ai.native.vectors import BLOCK

_MAX_PLY = 128
_ENTRIES = 1 << 16
_NODES_BETWEEN_CLOCKS = 64
_NODES_PER_MS = 5000


class Entry(Record):
    """What is known of a position in which the attacker moves."""

    key: int = field(np.int64)
    enough: int = field(np.int16)  # it wins within this many of its moves; 0 if that is unknown
    too_few: int = field(np.int16)  # and not within this many


class Ply(Record):
    position: Position = field(Position)
    killer: int = field(np.int64)  # the move that last did its job at this ply
    cells: Array = field(np.int16, MAX_CELLS + 1)


class Proof(Record):
    deadline: int = field(np.int64)
    max_nodes: int = field(np.int64)
    attacker: int = field(np.int64)
    nodes: int = field(np.int64)
    stopped: bool = field(np.bool_)
    line: Array = field(Ply, _MAX_PLY + 1)
    scratch: Scratch = field(Scratch)
    table: Array = field(Entry, _ENTRIES)


class Prover:
    def __init__(self) -> None:
        self._proof = new(Proof)

    def prove(self, game: Game, effort: Effort) -> tuple[int, Cell | None] | None:
        """Find the seat that can force an unshared win, and its quickest way if it is to move."""
        proof, root = self._proof, self._proof.line[0]
        proof.max_nodes, proof.deadline = effort.limits(game.board, _NODES_PER_MS)
        proof.nodes, proof.stopped = 0, False
        set_up(root.position, game)
        # Each of the attacker's moves adds a point, and the board holds only so many.
        longest = min(root.position.max_points - root.position.points + 1, _MAX_PLY // game.seats)
        seats = sorted(game.alive, key=lambda seat: seat != game.next)
        for moves in range(1, longest + 1):
            for seat in seats:
                proof.attacker = seat
                if wins_within(proof, moves, game.idle):
                    return seat, cell_at(game.board, root.killer) if seat == game.next else None
                if proof.stopped:
                    return None
        return None


@entry
def wins_within(proof: Proof, moves: int, idle: int) -> bool:
    """Whether the attacker wins `line[0]` by its `moves`-th move. False if the search stopped."""
    return _wins(proof, int64(0), moves, idle)


@compiled
def _wins(proof: Proof, ply: int, moves: int, idle: int) -> bool:
    here: Ply = proof.line[ply]
    position, following = here.position, proof.line[ply + 1].position
    if is_over(position):
        return position.alive == 1 << proof.attacker
    stalled = idle >= STALLED_ROUNDS * bit_count(position.alive)
    if stalled or moves == 0 or not position.alive >> proof.attacker & 1:
        return False
    attacking = position.mover == proof.attacker
    key = key_of(position) if attacking and ply else 0
    known: Entry = proof.table[key >> 20 & _ENTRIES - 1]
    if key and known.key == key and not known.too_few < moves < (known.enough or _MAX_PLY):
        return moves > known.too_few

    # The attacker needs one move that wins, and a rival one that doesn't lose.
    wins = not attacking
    for index in range(_list_moves(here, attacking, moves)):
        cell = int64(here.cells[index])
        copy(following, position)
        _take_turn(following, cell, proof.scratch)
        _count_node(proof)
        wins = _wins(proof, ply + 1, moves - attacking, idle + 1 if cell == PASSING else 0)
        if wins == attacking:
            here.killer = cell
            break
        # The root goes on with a last move, so that no effort is too small for a win in one.
        if proof.stopped and (ply or moves > 1):
            return False
    if key and not proof.stopped:
        _remember(known, key, moves, wins)
    return wins


@inlined
def _list_moves(here: Ply, attacking: bool, moves: int) -> int:
    """Fill `cells` with the killer, the explosions and then the rest, and count them."""
    position, cells, count = here.position, here.cells, 0
    # Once round one is over, only an explosion can end the game.
    only_explosions = attacking and moves == 1 and not position.opening
    for quiet in range(1 if only_explosions else 2):
        for start in range(FIRST, position.end, BLOCK):
            listed = legal_mask(position, start) & (critical_mask(position, start) ^ -quiet)
            while listed:
                cells[count] = start + lowest_bit(listed)
                listed &= listed - 1
                count += 1
    if not attacking:
        cells[count] = PASSING
        count += 1
    for index in range(count):
        if cells[index] == here.killer:
            cells[0], cells[index] = cells[index], cells[0]
    return count


@inlined
def _take_turn(position: Position, move: int, scratch: Scratch) -> None:
    """Play a move or a pass. Unlike the levels, a rival may pass in round one too."""
    if move != PASSING:
        play(position, move, scratch)
        return
    if position.opening and position.alive >> position.mover == 1:
        position.opening, position.alive = False, holders_of(position)
    position.mover = seat_after(position, position.mover)


@inlined
def _count_node(proof: Proof) -> None:
    proof.nodes += 1
    if proof.nodes % _NODES_BETWEEN_CLOCKS == 0:
        proof.stopped = proof.nodes >= proof.max_nodes or monotonic_ns() >= proof.deadline


@inlined
def _remember(known: Entry, key: int, moves: int, wins: bool) -> None:
    if known.key != key:
        known.key, known.enough, known.too_few = key, 0, 0
    if wins:
        known.enough = moves
    else:
        known.too_few = moves
