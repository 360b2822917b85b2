import doctest
import re

import pytest

from ketting_client.ai.searching import STRENGTHS
from ketting_client.ai.training.stages import STAGES
from tests.test_docs import ROOT


@pytest.mark.parametrize("page", ["ai.md", "analysis.md", "learning.md", "replays.md", "search.md"])
def test_the_examples_run(page):
    outcome = doctest.testfile(str(ROOT / "docs" / page), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


def test_the_stages_and_levels_are_those_of_the_code():
    page = (ROOT / "docs/ai.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`(?:duel|walled|crowd)[^|]*) \|[^|]*\| ([\d, ]+) \|", page, re.M)
    steps = [
        pair
        for names, counts in rows
        for pair in zip(names.replace("`", "").split(", "), counts.split(", "), strict=True)
    ]
    assert steps == [(stage.name, str(stage.steps)) for stage in STAGES]
    for level in ("medium", "hard"):
        assert f"| `{level}` | searches {STRENGTHS[level].nodes} positions" in page
