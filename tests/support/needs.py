"""Programs and files that tests depend on."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
VECTORS = ROOT / "tests" / "vectors"
BIN = Path(sys.executable).parent


def vectors(name):
    return json.loads((VECTORS / f"{name}.json").read_text(encoding="utf-8"))


def missing(reason):
    """Skip the test on a developer's machine, but fail it in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names, also_in=()):
    """The path of the first of these programs that is installed."""
    path = os.pathsep.join([*map(str, also_in), os.environ.get("PATH", ""), "/usr/sbin"])
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return found or missing(f"{names[0]} is not installed")
