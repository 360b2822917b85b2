import pytest

from ketting import InvalidInput, words
from ketting.words import isgesorteerd, sorteer, woordwaarde
from tests.support.needs import vectors

TYPES = {"woordwaarde": int, "woordwaarden": tuple, "isgesorteerd": bool, "sorteer": list}


@pytest.mark.parametrize("case", vectors("words")["calls"], ids=lambda case: case["call"])
def test_vectors(case):
    result = getattr(words, case["call"])(*case["args"], **case["kwargs"])
    assert type(result) is TYPES[case["call"]]
    assert result == TYPES[case["call"]](case["result"])


def test_ties_are_alphabetical_and_reverse_too():
    assert sorteer("BA,B,AB", "AB", [1, 2]) == ["B", "AB", "BA"]
    assert sorteer("BA,B,AB", "AB", [1, 2], dalend=True) == ["BA", "AB", "B"]


def test_repeats_and_short_series():
    assert isgesorteerd([2, 2, 1], dalend=True)
    assert not isgesorteerd([2, 2, 1], dalend=True, strikt=True)
    assert isgesorteerd([], strikt=True)
    assert isgesorteerd([5], dalend=True, strikt=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("ABC", "AB", [1, 2]), "'C' in 'ABC' is not in the alphabet"),
        (("a", "A", [1]), "'a' in 'a'"),
        (("A", "AA", [1, 2]), "'A' is in the alphabet twice"),
        (("A", "Ab", [1, 2]), "'b' in the alphabet is not a capital"),
        (("A", "AB", [1]), "2 letters, but there are 1 values"),
        (("A", "A", [1.5]), "value of A is not an integer"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    with pytest.raises(InvalidInput, match=cause):
        woordwaarde(*arguments)
