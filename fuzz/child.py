"""One target under atheris: `python -m fuzz.child TARGET LIBFUZZER_OPTION…`."""

import sys
from random import Random

import atheris

from fuzz.mutation import changed

with atheris.instrument_imports(include=["ketting", "ketting_server"]):
    from fuzz.targets import TARGETS


def mutate(data: bytes, most: int, seed: int) -> bytes:
    rng = Random(seed)
    found = changed(data, rng) if rng.random() < 0.6 else None
    return (found or atheris.Mutate(data, most))[:most]


if __name__ == "__main__":
    atheris.Setup(sys.argv[1:], TARGETS[sys.argv[1]].check, custom_mutator=mutate)
    atheris.Fuzz()
