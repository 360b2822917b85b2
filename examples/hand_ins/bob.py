"""It counts each letter once, which also upsets `sorteer`, and has no `isgesorteerd`."""


def woordwaarde(woord, alfabet, waarden):
    return sum(waarden[at] for at, letter in enumerate(alfabet) if letter in woord)


def woordwaarden(woorden, alfabet, waarden):
    return tuple(woordwaarde(woord, alfabet, waarden) for woord in woorden.split(","))


def sorteer(woorden, alfabet, waarden, dalend=False):
    def sleutel(woord):
        return woordwaarde(woord, alfabet, waarden), woord

    return sorted(woorden.split(","), key=sleutel, reverse=dalend)


print(sorteer(input("Woorden: "), "BEO", [1, 4, 3]))
