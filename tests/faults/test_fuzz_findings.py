"""Every input that fuzzing has ever found a bug with, and the inputs that it starts from."""

import pytest

from fuzz.targets import TARGETS
from tests.support.needs import ROOT

FINDINGS = sorted((ROOT / "fuzz" / "findings").iterdir())


@pytest.mark.parametrize("finding", FINDINGS, ids=lambda path: path.name)
def test_a_finding_stays_fixed(finding):
    TARGETS[finding.name.partition("-")[0]].check(finding.read_bytes())


@pytest.mark.parametrize("name", TARGETS)
def test_seeds(name):
    for seed in TARGETS[name].seeds:
        TARGETS[name].check(seed)
