"""A bot for challenge rooms, which tries whatever it can in the time that it has.

Try: ketting bot examples/racer.py --game sums
"""

import random
import time


def solve(puzzle, time_ms):
    deadline = time.monotonic() + min(time_ms, 1000) / 1000
    if puzzle["kind"] == "sums":
        return best_of(shifts, spread, puzzle, deadline)
    if puzzle["kind"] == "letters":
        return best_of(letter_values, wrong_totals, puzzle, deadline)
    words = puzzle["words"]
    totals = word_values(puzzle, puzzle["values"])
    if puzzle["kind"] == "values":
        return totals
    descending = puzzle.get("descending", False)
    if puzzle["kind"] == "sort":
        return [word for _, word in sorted(zip(totals, words, strict=True), reverse=descending)]
    return totals == sorted(set(totals) if puzzle.get("strict") else totals, reverse=descending)


def best_of(guess, miss, puzzle, deadline):
    best = guess(puzzle)
    while miss(puzzle, best) and time.monotonic() < deadline:
        best = min(best, guess(puzzle), key=lambda answer: miss(puzzle, answer))
    return best


def shifts(puzzle):
    return [[index, random.randrange(len(row))] for index, row in enumerate(puzzle["table"])]


def spread(puzzle, moves):
    rows = [puzzle["table"][row][shift:] + puzzle["table"][row][:shift] for row, shift in moves]
    sums = [sum(column) for column in zip(*rows, strict=True)]
    return max(sums) - min(sums)


def letter_values(puzzle):
    return random.sample(range(puzzle["low"], puzzle["high"] + 1), len(puzzle["alphabet"]))


def wrong_totals(puzzle, values):
    return sum(a != b for a, b in zip(word_values(puzzle, values), puzzle["totals"], strict=True))


def word_values(puzzle, values):
    worth = dict(zip(puzzle["alphabet"], values, strict=True))
    return [sum(worth[letter] for letter in word) for word in puzzle["words"]]
