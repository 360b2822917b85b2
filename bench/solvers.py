"""Ketting's puzzle solvers beside OR-Tools CP-SAT, on the same puzzles in one run.

Times are CPU time, and the two take turns on each puzzle. CP-SAT has one worker and is not
charged for building its model. Every answer is checked. docs/solvers.md says how to run this.
"""

import argparse
import gc
import json
import os
import platform
import resource
import subprocess
import sys
import time
from importlib.metadata import version
from importlib.util import find_spec
from random import Random
from statistics import mean

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from ketting import puzzles
from ketting.sums.generate import planted
from ketting.sums.table import moves_for
from ketting.words.numbers import names_to_twenty
from ketting.words.values import alphabet_of, word_values
from ketting.words.vocabulary import VOCABULARY
from ketting_client import solvers
from ketting_client.solvers.deadline import Deadline
from ketting_client.solvers.letters.longest_run import find_longest_run
from ketting_client.solvers.sums import exact
from ketting_client.solvers.sums.solver import lower_error, solve_table

PATIENCE_MS = 600_000
REPEATS = 5
# CP-SAT needs bounds, so it shows only that no values within these fit the next number name.
WIDE = 1000


def timed(function, *arguments):
    # As in timeit: neither side should pay for collecting the other's garbage.
    gc.disable()
    start = time.process_time()
    result = function(*arguments)
    ms = (time.process_time() - start) * 1000
    gc.enable()
    return result, ms


def new_model():
    from ortools.sat.python import cp_model

    return cp_model.CpModel()


def run_cp_sat(model, cap):
    """The solver, its status, and its time."""
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = cap
    status, ms = timed(solver.solve, model)
    return solver, solver.status_name(status), ms


def cp_sat_sums(puzzle, cap):
    """An answer, or None if it ran into the cap, and the time."""
    table, model = puzzle.table, new_model()
    width = len(table[0])
    turns = [[model.new_bool_var("") for _ in row] for row in table]
    for row in turns:
        model.add_exactly_one(row)
    model.add(turns[0][0] == 1)
    for column in range(width):
        cells = (
            row[(column + shift) % width] * turn
            for row, row_turns in zip(table, turns, strict=True)
            for shift, turn in enumerate(row_turns)
        )
        model.add(sum(cells) == sum(map(sum, table)) // width)
    solver, status, ms = run_cp_sat(model, cap)
    if status == "UNKNOWN":
        return None, ms
    return moves_for([solver.value(turn) for turn in row].index(1) for row in turns), ms


def letters_model(alphabet, words, totals, low, high):
    model = new_model()
    values = {letter: model.new_int_var(low, high, letter) for letter in alphabet}
    model.add_all_different(values.values())
    for word, total in zip(words, totals, strict=True):
        model.add(sum(values[letter] for letter in word) == total)
    return model, list(values.values())


def cp_sat_letters(puzzle, cap):
    model, values = letters_model(
        puzzle.alphabet, puzzle.words, puzzle.totals, puzzle.low, puzzle.high
    )
    solver, status, ms = run_cp_sat(model, cap)
    return (None if status == "UNKNOWN" else [solver.value(value) for value in values]), ms


def cp_sat_record(names, longest, cap):
    """The time to confirm a record, when told the length of the run."""
    words, longer = names[: longest.length], names[: longest.length + 1]
    model, values = letters_model(alphabet_of(words), words, range(len(words)), -WIDE, WIDE)
    largest = model.new_int_var(0, WIDE, "largest")
    for value in values:
        model.add(value <= largest)
        model.add(value >= -largest)
    model.minimize(largest)
    solver, smallest, ms = run_cp_sat(model, cap)
    assert smallest != "INFEASIBLE"
    assert smallest != "OPTIMAL" or solver.value(largest) == longest.largest
    model, _ = letters_model(alphabet_of(longer), longer, range(len(longer)), -WIDE, WIDE)
    _, blocked, more_ms = run_cp_sat(model, cap)
    assert blocked in ("INFEASIBLE", "UNKNOWN")
    return ms + more_ms, (smallest, blocked) != ("OPTIMAL", "INFEASIBLE")


def heading(title):
    print(f"\n| {title} | runs | Ketting, mean (worst) ms | CP-SAT, mean ms | ratio |")
    print("|---|--:|--:|--:|--:|")


def show(label, ours, theirs, capped):
    """With a capped run among them, CP-SAT's figures are lower bounds."""
    least = "≥ " if capped else ""
    rival = (
        f"{least}{mean(theirs):.1f} | {least}{mean(theirs) / mean(ours):.1f}×" if theirs else "|"
    )
    print(f"| {label} | {len(ours)} | {mean(ours):.2f} ({max(ours):.1f}) | {rival} |", flush=True)


def race(label, batch, rival=None, cap=None):
    ours, theirs, capped = [], [], False
    for seed, puzzle in enumerate(batch):
        answer, ms = timed(solvers.solve, puzzle, "max", PATIENCE_MS, seed)
        assert puzzle.miss(answer) == 0
        ours.append(ms)
        if rival:
            answer, ms = rival(puzzle, cap)
            assert answer is None or puzzle.miss(answer) == 0
            theirs.append(ms)
            capped |= answer is None
    show(label, ours, theirs, capped)


def tables(side, count, rng):
    return [puzzles.SumsPuzzle(planted(side, side, 99, rng)[0]) for _ in range(count)]


def whole_command(rng):
    """Runs before OR-Tools is loaded, because a child's peak memory starts at its parent's."""
    table = json.dumps(tables(13, 1, rng)[0].table)
    command = [sys.executable, "-m", "ketting_client", "solve", "sums", "-", "--json"]
    output = subprocess.run(command, input=table, capture_output=True, text=True, check=True)
    assert json.loads(output.stdout)["solved"]
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    seconds = usage.ru_utime + usage.ru_stime
    print(f"`ketting solve sums` on 13×13, start-up included: {seconds:.2f} s, {megabytes:.0f} MB")


def whole_search(rng):
    """The worst case: no solution, and a total that doesn't give that away."""
    table = tables(13, 1, rng)[0].table
    table[0][0] += 13
    solved, ms = timed(any, exact.search(table, rng))
    assert not solved
    print(f"Proving that a 13×13 table has no solution: {ms / 1000:.2f} s")


def bench_sums(rng, cap):
    heading("sums, 1 to 99")
    for side, count in ((6, 10), (8, 10), (10, 6), (11, 2)):
        race(f"{side}×{side}", tables(side, count, rng), cp_sat_sums, cap)
    for side, count in ((12, 10), (13, 20), (14, 10), (15, 10), (16, 10)):
        race(f"{side}×{side}", tables(side, count, rng))


def bench_local_search(rng):
    print("\n| random table, 1 to 99 | greedy's error | after 1 s |\n|---|--:|--:|")
    for side in (19, 40):
        errors = []
        for _ in range(3):
            table = [[rng.randint(1, 99) for _ in range(side)] for _ in range(side)]
            greedy = lower_error(table, 0, Deadline(0), rng)
            errors.append(
                (greedy.error, solve_table(table, Deadline(1, time.process_time), rng).error)
            )
        before, after = map(mean, zip(*errors, strict=True))
        print(f"| {side}×{side} | {before:.0f} | {after:.0f} |")


def with_words(count, rng):
    """A puzzle as for bots, with so many words."""
    alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    words = rng.sample([word for word in VOCABULARY["en"] if len(word) > 3], count)
    totals = word_values(words, alphabet, rng.sample(range(1, 27), 26))
    return puzzles.LettersPuzzle(alphabet, words, totals, 1, 26)


def bench_letters(rng, cap):
    heading("letters")
    for level in puzzles.LEVELS:
        languages = puzzles.LANGUAGES * 30
        batch = [puzzles.generate("words", level, rng, "letters", each)[0] for each in languages]
        race(f"level `{level}`", batch, cp_sat_letters, cap)
    for count in (26, 18, 16, 14, 10):
        race(
            f"A to Z, {count} words",
            [with_words(count, rng) for _ in range(10)],
            cp_sat_letters,
            cap,
        )


def bench_records(rng, cap):
    heading("number names")
    runs = []
    for language in puzzles.NUMBER_NAME_LANGUAGES:
        names = names_to_twenty(language)
        for _ in range(REPEATS):
            longest, ms = timed(
                find_longest_run, names, range(len(names)), None, Deadline(600), rng
            )
            assert longest.smallest and longest.blocker
            runs.append((ms, *cp_sat_record(names, longest, cap)))
        ours, theirs, capped = zip(*runs[-REPEATS:], strict=True)
        show(language, ours, theirs, any(capped))
    ours, theirs, capped = zip(*runs, strict=True)
    show("all six", ours, theirs, any(capped))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=float, default=10, help="seconds for a CP-SAT run (10)")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not find_spec("ortools"):
        sys.exit("This needs OR-Tools: pip install ortools")
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "ortools"))
    print(f"Python {platform.python_version()}, {libraries}, {platform.machine()}\n")
    solvers.prepare("max")
    whole_command(Random(options.seed))
    whole_search(Random(options.seed))
    bench_sums(Random(options.seed), options.cap)
    bench_local_search(Random(options.seed))
    bench_letters(Random(options.seed), options.cap)
    bench_records(Random(options.seed), options.cap)


if __name__ == "__main__":
    main()
