"""The examples and tables in docs/hosting.md."""

import re

from tests.support.needs import ROOT


def section(heading):
    guide = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    return re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", guide, re.S | re.M)[1]


def examples(heading, language="sh"):
    found = re.findall(rf"```{language}\n(.*?)```", section(heading), re.S)
    return [example.replace("\\\n", "") for example in found]


def table(heading):
    """The rows' cells, below the header."""
    rows = [line for line in section(heading).splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows[2:]]
