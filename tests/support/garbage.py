"""Runs a server without the cycle collector. SIGUSR1 prints what only that would have freed."""

import gc
import json
import runpy
import signal
import sys
from collections import Counter

_collect = gc.collect


def _census():
    """Count by type. A collection also stops tracking some tuples and dicts that live on."""
    return Counter(
        type(it).__qualname__ for it in gc.get_objects() if type(it) not in (tuple, dict)
    )


def _report(*_):
    before = _census()
    _collect()
    print("garbage:", json.dumps(before - _census()), file=sys.stderr, flush=True)


if __name__ == "__main__":
    gc.disable()
    gc.collect = gc.freeze = lambda: 0
    signal.signal(signal.SIGUSR1, _report)
    sys.argv = sys.argv[1:]
    runpy.run_path(sys.argv[0], run_name="__main__")
