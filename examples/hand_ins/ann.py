"""A right answer to the exercise woordwaarde."""


def woordwaarde(woord, alfabet, waarden):
    return sum(waarden[alfabet.index(letter)] for letter in woord)


def woordwaarden(woorden, alfabet, waarden):
    return tuple(woordwaarde(woord, alfabet, waarden) for woord in woorden.split(","))


def isgesorteerd(reeks, dalend=False, strikt=False):
    return list(reeks) == sorted(set(reeks) if strikt else reeks, reverse=dalend)


def sorteer(woorden, alfabet, waarden, dalend=False):
    paren = zip(woordwaarden(woorden, alfabet, waarden), woorden.split(","), strict=True)
    return [woord for _, woord in sorted(paren, reverse=dalend)]
