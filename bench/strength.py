"""A PLAYER against copies of a RIVAL: `./dev python -m bench.strength PLAYER RIVAL [TABLE…]`.

Each table is a run of `ketting arena`, so seats rotate within sets that share a random opening.
"""

import argparse
import json
import subprocess
import sys
from typing import Any

from bench.common import machine

_WALLED_SIZES = ("6x6", "6x9", "7x8", "8x8", "8x10", "9x7", "10x6", "10x10")
TABLES = {
    "10x10": ("--seats", 2),
    "walled": ("--seats", 2, "--walls", 14, *(f"--size={size}" for size in _WALLED_SIZES)),
    "3-seats": ("--seats", 3),
    "4-seats": ("--seats", 4),
    "9-seats": ("--seats", 9),
    "4-seats-7x7": ("--seats", 4, "--size", "7x7"),
}


def play(table: str, options: argparse.Namespace) -> dict[str, Any]:
    arguments = (
        *(sys.executable, "-m", "ketting_client", "arena", options.player, options.rival),
        *TABLES[table],
        *("--think-ms", options.think_ms, "--games", options.games, "--seed", options.seed),
    )
    done = subprocess.run([*map(str, arguments), "--json"], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    report: dict[str, Any] = json.loads(done.stdout)
    return report


def row(table: str, report: dict[str, Any]) -> str:
    player, *rivals = report["players"]
    low, high = player["win_rate_interval"]
    rivals_ms = sum(rival["mean_move_ms"] for rival in rivals) / len(rivals)
    faults = sum(
        each[kind] for each in report["players"] for kind in ("crashes", "timeouts", "illegal")
    )
    return (
        f"{table:12}{player['wins']:6}{report['games']:7}"
        f"{player['win_rate']:8.1%} ({low:3.0%} to {high:4.0%})"
        f"{player['mean_move_ms']:9.1f}{rivals_ms:8.1f}{faults:8}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player")
    parser.add_argument("rival")
    parser.add_argument("tables", nargs="*", help=f"by default all of {', '.join(TABLES)}")
    parser.add_argument("--games", type=int, default=360, help="at each table")
    parser.add_argument("--think-ms", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"there is no table {min(unknown)}")
    print(machine())
    print("table          won  games   share (95%)         ms a move  rivals  faults")
    for table in options.tables or TABLES:
        print(row(table, play(table, options)), flush=True)


if __name__ == "__main__":
    main()
