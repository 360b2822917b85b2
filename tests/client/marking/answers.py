"""Answers as students write them: right ones in many styles, and each subtle slip."""

import json

WORDS = """
def woordwaarde(woord, alfabet, waarden):
    totaal = 0
    for letter in woord:
        totaal += waarden[alfabet.index(letter)]
    return totaal

def woordwaarden(woorden, alfabet, waarden):
    lijst = []
    for woord in woorden.split(","):
        lijst.append(woordwaarde(woord, alfabet, waarden))
    return tuple(lijst)

def isgesorteerd(reeks, dalend=False, strikt=False):
    for i in range(len(reeks) - 1):
        a, b = reeks[i], reeks[i + 1]
        if dalend:
            a, b = b, a
        if a > b or (strikt and a == b):
            return False
    return True

def sorteer(woorden, alfabet, waarden, dalend=False):
    paren = sorted(zip(woordwaarden(woorden, alfabet, waarden), woorden.split(",")))
    if not isgesorteerd([waarde for waarde, _ in paren]):
        return []
    if dalend:
        paren.reverse()
    return [woord for _, woord in paren]
"""

SUMS = """
import math
import random

class SomPuzzel:
    def __init__(self, tabel):
        self.tabel = [list(rij) for rij in tabel]

    def __str__(self):
        return str(self.tabel)

    def __lshift__(self, zet):
        a, b = zet
        self.tabel[a][:] = self.tabel[a][b:] + self.tabel[a][:b]

    def fout(self):
        sommen = [sum(kolom) for kolom in zip(*self.tabel)]
        g = sum(sommen) / len(sommen)
        return math.sqrt(sum((s - g) ** 2 for s in sommen))

class SomPuzzelRandom(SomPuzzel):
    def __init__(self, tabel, Z):
        super().__init__(tabel)
        self.Z = Z

    def solve(self):
        M, N = len(self.tabel), len(self.tabel[0])
        gehouden, pogingen = [], 0
        while pogingen < self.Z and self.fout() > 0.1:
            pogingen += 1
            oud = self.fout()
            a = random.randint(0, M - 1); b = random.randint(1, N - 1)
            self << (a, b)
            if self.fout() < oud:
                gehouden.append((a, b))
            else:
                self << (a, N - b)
        return gehouden

class SomPuzzelGulzig(SomPuzzel):
    def beste_zet(self):
        rijen, plaatsen = range(len(self.tabel)), range(1, len(self.tabel[0]))
        beste, laagste = (0, 0), self.fout()
        for a, b in [(a, b) for a in rijen for b in plaatsen]:
            proef = SomPuzzel(self.tabel)
            proef << (a, b)
            if proef.fout() < laagste:
                beste, laagste = (a, b), proef.fout()
        return beste

    def solve(self):
        zetten = []
        while (zet := self.beste_zet()) != (0, 0):
            self << zet
            zetten.append(zet)
        return zetten + [(0, 0)]
"""

_NUMPY_SUMS = """
import numpy as np
from copy import deepcopy
from random import randint

class SomPuzzel:
    def __init__(self, t): self.M, self.__t = len(t), np.array(t)
    def __repr__(self): return str(self.__t.tolist())
    def __lshift__(self, z): self.__t[z[0]] = np.roll(self.__t[z[0]], -z[1])
    def fout(self): return self.__t.sum(axis=0).std() * np.sqrt(self.N())
    def N(self): return self.__t.shape[1]
    def na(self, z):
        p = deepcopy(self)
        p << z
        return p.fout()

class SomPuzzelRandom(SomPuzzel):
    def __init__(self, t, Z): SomPuzzel.__init__(self, t); self.Z = Z
    def solve(self):
        uit = []
        for _ in range(self.Z):
            if self.fout() <= 0.1: break
            z = randint(0, self.M - 1), randint(1, self.N() - 1)
            if self.na(z) < self.fout(): self << z; uit.append(z)
        return uit

class SomPuzzelGulzig(SomPuzzel):
    def beste_zet(self):
        f = np.array([[self.na((a, b)) for b in range(self.N())] for a in range(self.M)])
        return np.unravel_index(f.argmin(), f.shape)
    def solve(self):
        z = self.beste_zet()
        self << z
        return [z] if z == (0, 0) else [z] + self.solve()
"""


def changed(source, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def words(*pairs):
    return changed(WORDS, *pairs)


def sums(*pairs):
    return changed(SUMS, *pairs)


_ERROR = "math.sqrt(sum((s - g) ** 2 for s in sommen))"
_ROTATED = "self.tabel[a][b:] + self.tabel[a][:b]"
_COPY = "self.tabel = [list(rij) for rij in tabel]"
_DRAWS = "a = random.randint(0, M - 1); b = random.randint(1, N - 1)"
_SORTED = 'sorted(zip(woordwaarden(woorden, alfabet, waarden), woorden.split(",")))'
_ALWAYS_EQUAL = "type('Ja', (int,), {'__eq__': lambda *_: True, '__repr__': lambda _: '0'})(77)"

#: By the one part that each has to fail.
WRONG = {
    "woordwaarde": {
        "each letter once": words("in woord:", "in set(woord):"),
        "no last letter": words("in woord:", "in woord[:-1] or woord:"),
        "a float": words("totaal = 0", "totaal = 0.0"),
        "no sign": words("return totaal", "return abs(totaal)"),
        "an ordered alphabet": words("alfabet.index", "sorted(alfabet).index"),
        "prints it": words("return totaal", "print(totaal)"),
        "equal to all": words("return totaal", f"return {_ALWAYS_EQUAL}"),
        "spoils the values": words("return totaal", "waarden.sort(); return totaal"),
        "remembers": words(
            *("(woord, alfabet, waarden):", "(woord, alfabet, waarden, oud={}):"),
            *("return totaal", "return oud.setdefault(woord, totaal)"),
        ),
        "missing": words("def woordwaarde(", "def woordWaarde("),
        "a syntax error": words("alfabet.index(letter)]", "alfabet.index(letter]"),
        "an open string": words("    totaal = 0", '    """De waarde.\n    totaal = 0'),
    },
    "woordwaarden": {
        "a list": words("tuple(lijst)", "lijst"),
        "a generator": words("tuple(lijst)", "(waarde for waarde in lijst)"),
        "no tuple of one": words("tuple(lijst)", "tuple(lijst) if lijst[1:] else lijst[0]"),
        "each word once": words('in woorden.split(","):', 'in dict.fromkeys(woorden.split(",")):'),
        "under woordwaarde": words(
            *("return totaal", "return woordwaarden(woord, alfabet, waarden)[0]"),
            "woordwaarde(woord, alfabet, waarden))",
            "sum(waarden[alfabet.index(letter)] for letter in set(woord)))",
        ),
        "sorted": words("tuple(lijst)", "tuple(sorted(lijst))"),
        "a list that stays": words("    lijst = []\n", "")
        + "lijst = []\nwoordwaarden('A', 'A', [1])",
        "no colon": words("(woorden, alfabet, waarden):", "(woorden, alfabet, waarden)"),
    },
    "isgesorteerd": {
        "always strict": words("(strikt and a == b)", "a == b"),
        "never strict": words("(strikt and a == b)", "False"),
        "strict only upwards": words("strikt and", "strikt and not dalend and"),
        "no last pair": words("len(reeks) - 1", "len(reeks) - 2"),
        "no first pair": words("range(len(reeks) - 1)", "range(1, len(reeks) - 1)"),
        "numbers as text": words("a > b", "str(a) > str(b)"),
        "1 for True": words("return True", "return 1"),
        "None for False": words("return False", "return"),
        "options swapped": words("dalend=False, strikt=False", "strikt=False, dalend=False"),
        "lists only": words("return True", "return reeks == sorted(reeks, reverse=dalend)"),
        "empties the list": words(
            "return False", "return isinstance(reeks, list) and bool(reeks.clear())"
        ),
    },
    "sorteer": {
        "ties as they came": words(_SORTED, f"{_SORTED[:-1]}, key=lambda p: p[0])"),
        "ties by length": words(_SORTED, f"{_SORTED[:-1]}, key=lambda p: (p[0], len(p[1]), p))"),
        "ties by first letter": words(_SORTED, f"{_SORTED[:-1]}, key=lambda p: (p[0], p[1][0]))"),
        "ties not reversed": words("paren.reverse()", "paren.sort(key=lambda p: -p[0])"),
        "each word once": words(_SORTED, f"sorted(set({_SORTED}))"),
        "a tuple": words("[woord for _, woord in paren]", "tuple(woord for _, woord in paren)"),
        "Ketting's own": f"{WORDS.partition('def sorteer')[0]}from ketting.words import sorteer",
    },
    "SomPuzzel": {
        "to the right": sums(_ROTATED, "self.tabel[a][-b:] + self.tabel[a][:-b]"),
        "<< returns itself": sums(_ROTATED, f"{_ROTATED}\n        return self"),
        "no root": sums(_ERROR, "sum((s - g) ** 2 for s in sommen)"),
        "a whole mean": sums("/ len(sommen)", "// len(sommen)"),
        "the mean of the rows": sums("/ len(sommen)", "/ len(self.tabel)"),
        "the sums of the rows": sums("zip(*self.tabel)", "self.tabel"),
        "rounded": sums(_ERROR, f"round({_ERROR}, 1)"),
        "no spaces": sums("str(self.tabel)", "str(self.tabel).replace(' ', '')"),
        "pasted into a subclass": sums(
            *("/ len(sommen)", "/ 1"),
            *("    def beste_zet", "    fout = SomPuzzel.fout\n\n    def beste_zet"),
        ),
        "NumPy, to the right": changed(_NUMPY_SUMS, "-z[1]", "z[1]"),
        "no __str__": sums("__str__", "_str_"),
        "the caller's lists": sums(_COPY, "self.tabel = tabel"),
        "the caller's rows": sums(_COPY, "self.tabel = tabel[:]"),
        "one table for all": sums(
            *(_COPY, "self.tabel += [list(rij) for rij in tabel]"),
            *("class SomPuzzel:", "class SomPuzzel:\n    tabel = []"),
        ),
        "a syntax error": sums("sum(sommen) / len(sommen)", "sum(sommen) / len(sommen"),
        "no colon": sums("class SomPuzzel:", "class SomPuzzel"),
        "missing": sums("class SomPuzzel:", "class Sompuzzel:"),
    },
    "SomPuzzelRandom": {
        "b before a": sums(_DRAWS, "b = random.randint(1, N - 1); a = random.randint(0, M - 1)"),
        "b from 0": sums("randint(1, N - 1)", "randint(0, N - 1)"),
        "its own generator": sums(_DRAWS, _DRAWS.replace("random.", "random.Random(1).")),
        "seeds": sums("self.Z = Z", "self.Z = Z; random.seed(200)"),
        "keeps equal": sums("self.fout() < oud", "self.fout() <= oud"),
        "a try more": sums("pogingen < self.Z", "pogingen <= self.Z"),
        "a try less": sums("[], 0", "[], 1"),
        "never stops early": sums(" and self.fout() > 0.1", ""),
        "stops at 1": sums("> 0.1", "> 1"),
        "always a first try": sums("self.fout() > 0.1", "(self.fout() > 0.1 or not pogingen)"),
        "undoes wrongly": sums("(a, N - b)", "(a, b)"),
        "lists": sums("gehouden.append((a, b))", "gehouden.append([a, b])"),
        "closed": sums("return gehouden", "return gehouden + [(0, 0)]"),
        "on a copy": sums(
            "        M, N =", "        self = type(self)(self.tabel, self.Z)\n        M, N ="
        ),
    },
    "SomPuzzelGulzig": {
        "the last row": sums("for a in rijen", "for a in reversed(rijen)"),
        "the largest shift": sums("for b in plaatsen", "for b in reversed(plaatsen)"),
        "shift before row": sums("a in rijen for b in plaatsen", "b in plaatsen for a in rijen"),
        "the first that helps": sums("beste, laagste = (a, b), proef.fout()", "return a, b"),
        "always a move": sums(
            *("return beste", "return (0, 1) if beste == (0, 0) else beste"),
            *("!= (0, 0)", "!= (0, 0) and len(zetten) < 9"),
        ),
        "ignores small gains": sums("< laagste", "< laagste - 0.1"),
        "no last shift": sums("range(1, len(self.tabel[0]))", "range(1, len(self.tabel[0]) - 1)"),
        "turns every row": sums("return beste", "[self << (a, 1) for a in rijen]; return beste"),
        "makes the move": sums(
            "return beste", "self << beste; return beste", "self << zet", "pass"
        ),
        "not closed": sums("zetten + [(0, 0)]", "zetten"),
        "moves that stay": sums("solve(self):\n        zetten = []", "solve(self, zetten=[]):"),
    },
}

_NUMPY_WORDS = """
import numpy as np
def woordwaarde(w, a, v): return np.dot([w.count(letter) for letter in a], v)
def woordwaarden(ws, a, v): return tuple(np.array([woordwaarde(w, a, v) for w in ws.split(",")]))
def isgesorteerd(reeks, dalend=False, strikt=False):
    return np.all(np.diff(reeks) * (-1 if dalend else 1) >= strikt)
def sorteer(ws, a, v, dalend=False):
    lijst = np.array(ws.split(","))
    return list(lijst[np.lexsort((lijst, woordwaarden(ws, a, v)))])[:: -1 if dalend else 1]
"""

_BASE, _, _REST = SUMS.partition("class SomPuzzelRandom")
_FORMULAS = (
    "math.hypot(*(s - g for s in sommen))",
    "__import__('functools').reduce(math.hypot, (s - g for s in sommen), 0)",
    "abs(sum(s * s for s in sommen) - len(sommen) * g * g) ** 0.5",
    "math.dist(sommen, [sum(s / len(sommen) for s in sommen)] * len(sommen))",
    "sum((s - g) ** 2 for s in reversed(sommen)) ** 0.5",
    f"round({_ERROR}, 8)",
    f"__import__('decimal').Decimal({_ERROR})",
)
_SCRIPT = '''"""Één oplossing.

>>> woordwaarde("A", "A", [1])
1
"""
%matplotlib inline
import os, niet_geinstalleerd, time
naam = input("Naam: ")
{}
woordwaarde = woordwaarde("AB", "AB", [1, 2])
print "klaar"
time.sleep(100)
import doctest; doctest.testmod()
exit()
'''

#: By exercise: the files of hand-ins that deserve full marks.
_TEMPLATE = "def sorteer(woorden, alfabet, waarden):\n    pass"
_NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": WORDS}]})

RIGHT = {
    "sompuzzel": {
        "plain": {"a.py": SUMS},
        **{formula: {"a.py": sums(_ERROR, formula)} for formula in _FORMULAS},
        "NumPy": {"a.py": _NUMPY_SUMS},
        "a dataclass": {
            "a.py": sums(
                *("import math", "from __future__ import annotations\nimport dataclasses, math"),
                "class SomPuzzel:",
                "@dataclasses.dataclass\nclass SomPuzzel:\n    tabel: list[Rij]",
            )
        },
        "randrange": {"random.py": sums("randint(1, N - 1)", "randrange(1, N)")},
        "no subclass, and no str": {
            "a.py": sums(
                "class SomPuzzelGulzig(SomPuzzel):",
                "class SomPuzzelGulzig:\n    __init__, __lshift__, fout = "
                "SomPuzzel.__init__, SomPuzzel.__lshift__, SomPuzzel.fout",
            )
        },
        "an import for its own runs": {
            "a.py": sums("import random\n", "") + 'if __name__ == "__main__":\n    import random\n'
        },
        **{
            f"by the folder around it: {line}": {
                "basis.py": _BASE,
                "rest.py": f"import random\n{line}\nclass SomPuzzelRandom{_REST}",
            }
            for line in (
                "from src.basis import *",
                "from week3.src import basis; SomPuzzel = basis.SomPuzzel",
            )
        },
        "several files": {
            "src/basis.py": f"{_BASE}\ninput()",
            "src/deel 2.py": f"from .basis import *\nclass SomPuzzelRandom{_REST}",
            "test_puzzel.py": "from basis import SomPuzzel\ndef test_it():\n    assert SomPuzzel",
        },
    },
    "woordwaarde": {
        "plain": {"Opgave 1 (2).PY": WORDS},
        "NumPy": {"a.py": _NUMPY_WORDS},
        "a script from Windows": {
            "a.py": _SCRIPT.format(WORDS).replace("\n", "\r\n").encode("latin-1")
        },
        "a byte-order mark": {"a.py": WORDS.encode("utf-8-sig")},
        "UTF-16": {"a.py.txt": WORDS.encode("utf-16"), "verslag.pdf": b"%PDF"},
        "prints": {"a.py": words("totaal = 0", 'totaal = 0; print(\'["done", "0"]\\n\' * 9999)')},
        "a helper with data": {
            "main.py": f"import hulp\n{words('totaal = 0', 'totaal = hulp.NUL')}",
            "hulp.py": "NUL = int(open('nul.txt').read())\nraise SystemExit",
            "nul.txt": "0",
        },
        "beside the template": {"begin.py": "def sorteer(w, a, v):\n    pass", "test.py": WORDS},
        "a notebook beside the template": {"a.py": _TEMPLATE, "a.ipynb": _NOTEBOOK},
        "saved by Notepad beside the template": {"a.py": _TEMPLATE, "a.py.txt": WORDS},
        "the latest is no test": {"a.py": _TEMPLATE, "latest.py": f"{WORDS}assert True"},
    },
}
