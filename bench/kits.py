"""Each starter kit's random playouts a second: `python -m bench.kits [LANGUAGE…]`.

A kit is built as an entry is, with a bot that plays as many random games as it is told
milliseconds. The time is the CPU time of its processes, so that a busy machine matters little.
"""

import asyncio
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import msgspec
import psutil

from bench.common import cpu_seconds, machine
from ketting.chain import Game
from ketting.kits import KITS, Kit
from ketting_client.entries.entry import Entry
from ketting_client.players.building import build

ROUNDS = 5
SECONDS = 0.5

# Each answers with the cell that is as far along as seat 1 has won, so no compiler skips the work.
BOTS = {
    "python": """
import json, random, sys
from ketting.chain import Game

print("ready", flush=True)
for line in sys.stdin:
    state = json.loads(line)["state"]
    start, wins = Game.from_state(state), 0
    cells = start.board.cells
    for _ in range(state["time_ms"]):
        game = start
        while game.next:
            if game.outcome(*(cell := random.choice(cells))) == "placed":
                game = game.play(*cell)
        wins += game.alive == (1,)
    print(*cells[wins % len(cells)], flush=True)
""",
    "javascript": """
export function choose(start, count) {
  let wins = 0;
  for (let i = 0; i < count; i++) {
    const game = start.copy();
    game.playOut();
    wins += game.winner === 1;
  }
  return start.board.cells[wins % start.board.cells.length];
}
""",
    "java": """
public final class Bot {
  private final java.util.SplittableRandom random = new java.util.SplittableRandom();

  public int choose(Game start, long count) {
    int wins = 0;
    for (int i = 0; i < count; i++) {
      Game game = new Game(start);
      game.playOut(random);
      wins += game.winner() == 1 ? 1 : 0;
    }
    return start.board().cells()[wins % start.board().cells().length];
  }
}
""",
    "cpp": """
#include "bot.hpp"

Cell choose(const Game& start, std::chrono::milliseconds count) {
    static std::mt19937 random;
    int wins = 0;
    for (int i = 0; i < count.count(); i++) {
        Game game = start;
        game.play_out(random);
        wins += game.winner() == 1;
    }
    return start.board().cells()[wins % start.board().cells().size()];
}
""",
    "rust": """
use chain::{Cell, Game, Random};

#[derive(Default)]
pub struct Bot(Random);

impl Bot {
    pub fn choose(&mut self, start: &Game, count: std::time::Duration) -> Cell {
        let mut wins = 0;
        for _ in 0..count.as_millis() {
            let mut game = start.clone();
            game.play_out(&mut self.0);
            wins += usize::from(game.winner() == Some(1));
        }
        start.board().cells()[wins % start.board().cells().len()]
    }
}
""",
    "go": """
package main

import (
	"bot/chain"
	"math/rand"
	"time"
)

var random = rand.New(rand.NewSource(1))

func choose(start *chain.Game, count time.Duration) chain.Cell {
	wins := 0
	for i := int64(0); i < count.Milliseconds(); i++ {
		game := start.Clone()
		game.PlayOut(random)
		wins += game.Winner() % 2
	}
	return start.Board.Cells[wins%len(start.Board.Cells)]
}
""",
}


def rates(kit: Kit, rounds: int = ROUNDS, seconds: float = SECONDS) -> list[float]:
    """Playouts a second from the empty 10×10 board, in rounds of at least that long."""
    files = kit.files() | {kit.bot: BOTS[kit.language].encode(), "ketting.toml": b'kind = "pipe"'}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()), "entry")
        spec = asyncio.run(build(kit.language, Entry.of(files), folder, None)).spec
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        bot = stack.enter_context(subprocess.Popen(spec.words, cwd=folder, **pipes))
        assert bot.stdout.readline().strip() == b"ready"
        count = 1
        while timed(bot, count) < seconds:  # which also warms up a JIT compiler
            count *= 2
        return [count / timed(bot, count) for _ in range(rounds)]


def timed(bot: subprocess.Popen[bytes], count: int) -> float:
    pids = [bot.pid, *(child.pid for child in psutil.Process(bot.pid).children(recursive=True))]
    before = cpu_seconds(pids)
    bot.stdin.write(msgspec.json.encode({"seat": 1, "state": Game().to_state(count)}) + b"\n")
    bot.stdin.flush()
    assert bot.stdout.readline(), "the bot has crashed"
    return cpu_seconds(pids) - before


def main(*languages: str) -> None:
    print(f"{machine()}\nRandom playouts a second on 10×10, the median of {ROUNDS} rounds:")
    for kit in (KITS[language] for language in languages or KITS):
        found = rates(kit)
        print(f"  {kit.title:12}{median(found):8,.0f} ({min(found):,.0f} to {max(found):,.0f})")


if __name__ == "__main__":
    main(*sys.argv[1:])
