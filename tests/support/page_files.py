"""The page's files: its sources, and what is built from them."""

import re

from tests.support.needs import ROOT

SOURCES = ROOT / "server/ketting_server/web"
BUILT = ROOT / "server/ketting_server/built_page"


def assets(page="index.html"):
    """The paths of the files with a hash that a page names. Its main script is the last."""
    return [f"/{path}" for path in re.findall(r'"(assets/[^"]+)"', (BUILT / page).read_text())]
