"""How fast the engine plays random games, moves, and starts: `python bench/engine.py`."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time

from ketting.chain import Board, Game
from ketting_client import ai
from ketting_client.ai.engine.convert import set_up
from ketting_client.ai.engine.position import copy, is_over, play
from ketting_client.ai.engine.search import Search, random_move
from ketting_client.ai.native.compiler import entry
from ketting_client.ai.native.records import new

BOARDS = ((Board(10, 10), 2), (Board(6, 9), 2), (Board(10, 10), 9), (Board(32, 32), 2))
STARTS = 5


@entry
def play_out(search: Search, moves: int) -> int:
    """Play random games from `line[0]` until at least so many moves are made, and count them."""
    position, made = search.line[1].position, 0
    while made < moves:
        copy(position, search.line[0].position)
        while not is_over(position):
            play(position, random_move(search, position), search.scratch)
            made += 1
    return made


def engine_rate(start: Game) -> float:
    search = new(Search)
    set_up(search.line[0].position, start)
    play_out(search, 1)
    began = time.process_time()
    return play_out(search, 5_000_000) / (time.process_time() - began)


def python_rate(start: Game) -> float:
    rng, made, began = random.Random(1), 0, time.process_time()
    while made < 5000:
        game = start
        while game.next:
            game, made = game.play(*rng.choice(game.legal_moves())), made + 1
    return made / (time.process_time() - began)


def level_ms(level: str) -> float:
    """The CPU time of a move, over a game on the default board, when there is time enough."""
    player, game, began = ai.create(level, seed=1), Game(), time.process_time()
    while game.next:
        game = game.play(*player.choose(game, 1000))
    return (time.process_time() - began) / game.turn * 1000


def start_seconds(cache: str) -> float:
    command = [sys.executable, "-m", "ketting_client", "move", "--think-ms", "1"]
    env = os.environ | {"NUMBA_CACHE_DIR": cache, "XDG_CACHE_HOME": cache}
    text = Game().play(1, 1).play(10, 10).to_text()
    began = time.perf_counter()
    subprocess.run(command, input=text, text=True, env=env, check=True, capture_output=True)
    return time.perf_counter() - began


def main() -> None:
    print("Random playouts, in moves per second of CPU:")
    for board, seats in BOARDS:
        fast, slow = engine_rate(Game(board, seats)), python_rate(Game(board, seats))
        name = f"{board.width}×{board.height}, {seats} seats"
        print(f"  {name:16} {fast / 1e6:5.1f} million, {fast / slow:5.0f} times ketting.chain")
    print("CPU per move, on 10×10:")
    for level in ("easy", "medium", "hard"):
        ai.prepare(level)
        print(f"  {level:16} {level_ms(level):5.2f} ms")
    print("ketting move --think-ms 1, from start to exit:")
    with tempfile.TemporaryDirectory() as cache:
        print(f"  {'compiling':16} {start_seconds(cache):5.2f} s")
        warm = statistics.median(start_seconds(cache) for _ in range(STARTS))
        print(f"  {'compiled':16} {warm:5.2f} s (median of {STARTS})")


if __name__ == "__main__":
    main()
