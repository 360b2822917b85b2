"""A short search for the letters' values, which solves the puzzles that are made for people."""

from collections import Counter
from collections.abc import Iterator, Sequence

_MOST_STEPS = 40_000  # each weighs one value in one word; together some tens of milliseconds


def small_solution(
    alphabet: str, words: Sequence[str], totals: Sequence[int], low: int, high: int
) -> list[int] | None:
    """Different values that give the words their totals; None if none were found in time.

    >>> small_solution("BEO", ["O", "BOB", "BEE"], [3, 5, 9], 1, 9)
    [1, 4, 3]
    """
    counts = [Counter(word) for word in words]
    order = list(dict.fromkeys([*_soonest_whole_first(counts), *alphabet]))
    within = {letter: [at for at, word in enumerate(words) if letter in word] for letter in order}
    values: list[int] = []
    steps = 0

    def go_on(missing: list[int], unknown: list[int]) -> bool:
        """Try the next letter, given each word's missing total and number of unknown letters."""
        nonlocal steps
        if len(values) == len(order):
            return True
        letter, least, most, unknown = order[len(values)], low, high, list(unknown)
        for at in within[letter]:
            unknown[at] -= (count := counts[at][letter])
            least = max(least, -((unknown[at] * high - missing[at]) // count))
            most = min(most, (missing[at] - unknown[at] * low) // count)
        for value in range(least, most + 1):
            if (steps := steps + 1 + len(within[letter])) > _MOST_STEPS:
                return False
            if value not in values:
                values.append(value)
                rest = list(missing)
                for at in within[letter]:
                    rest[at] -= counts[at][letter] * value
                if go_on(rest, unknown):
                    return True
                values.pop()
        return False

    is_solved = go_on(list(totals), list(map(len, words)))
    return [values[order.index(letter)] for letter in alphabet] if is_solved else None


def _soonest_whole_first(counts: Sequence[Counter[str]]) -> Iterator[str]:
    """Order the letters, nearest word to whole first: a word's last letter needs no search."""
    unknown = [set(word) for word in counts]
    while unknown := [letters for letters in unknown if letters]:
        nearest = min(unknown, key=len)
        letter = max(sorted(nearest), key=lambda it: sum(it in w for w in unknown))
        yield letter
        for letters in unknown:
            letters.discard(letter)
