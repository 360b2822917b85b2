"""How long a class takes to mark: `python -m bench.mark [STUDENTS]`.

Of every ten students, four are right, five have a slip, and one has an endless loop.
"""

import json
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import psutil

from bench.common import machine
from tests.client.marking.answers import RIGHT, SUMS, WORDS, WRONG, sums, words
from tests.support.entries import write_folder

STUDENTS = int(sys.argv[1]) if len(sys.argv) > 1 else 100
MENU = "while True:\n    print('Kies een opgave')\n"
LOOPS = {
    "sompuzzel": (
        sums("< laagste", "<= laagste"),
        sums("pogingen += 1", "pass"),
        sums("a, b = zet", "while True: pass"),
        SUMS + MENU,
    ),
    "woordwaarde": (
        words("for letter in woord:", "while letter := woord[0]:"),
        words("if dalend:\n            a", "while dalend:\n            a"),
        words("if dalend:\n        paren", "while dalend:\n        paren"),
        WORDS + MENU,
    ),
}


def write_class(folder: Path, exercise: str) -> int:
    """Write the hand-ins, and count those that deserve full marks."""
    parts = [
        of for part, of in WRONG.items() if part.startswith("Som") == (exercise == "sompuzzel")
    ]
    right, loops = cycle(RIGHT[exercise].values()), cycle(LOOPS[exercise])
    slips = cycle(source for of in parts for source in of.values())
    deserving = 0
    for number in range(STUDENTS):
        source = None if number % 10 < 4 else next(slips if number % 10 < 9 else loops)
        write_folder(folder / f"student {number}", {"a.py": source} if source else next(right))
        deserving += source is None or source.endswith(MENU)
    return deserving


def cpu_seconds() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def main() -> None:
    print(machine())
    for exercise in LOOPS:
        with tempfile.TemporaryDirectory() as scratch:
            deserving = write_class(Path(scratch, "class"), exercise)
            command = [sys.executable, "-m", "ketting_client", "mark", exercise, "class", "--json"]
            began, cpu = time.perf_counter(), cpu_seconds()
            printed = subprocess.run(command, cwd=scratch, capture_output=True, check=True).stdout
            seconds, cpu = time.perf_counter() - began, cpu_seconds() - cpu
        full = sum(row["passed"] == row["total"] for row in json.loads(printed)["entries"])
        assert full == deserving, f"{full} got full marks, not {deserving}"
        print(f"{exercise}: {STUDENTS} students in {seconds:.1f} s, with {cpu:.1f} s of CPU")


if __name__ == "__main__":
    main()
