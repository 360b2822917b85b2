"""What is served was built from the sources as they are."""

import runpy
import shutil
from types import SimpleNamespace

import pytest

from tests.support.needs import ROOT, missing
from tests.support.page_files import BUILT, SOURCES

builder = SimpleNamespace(**runpy.run_path(str(ROOT / ".ci/build_page.py")))


def test_the_built_page_is_not_stale():
    assert builder.is_fresh(), "the page's sources have changed: run ./dev build"


def test_any_change_makes_it_stale_but_that_of_line_ends(tmp_path):
    sources, built = (shutil.copytree(each, tmp_path / each.name) for each in (SOURCES, BUILT))
    (sources / ".DS_Store").write_text("a system's own")
    for path in (sources / "js/room/page.js", built / "index.html"):
        original = path.read_bytes()
        path.write_bytes(original + b" ")
        assert not builder.is_fresh(sources, built)
        path.write_bytes(original.replace(b"\n", b"\r\n"))
        assert builder.is_fresh(sources, built)


@pytest.mark.node
def test_building_again_gives_the_same_bytes():
    esbuild = shutil.which("esbuild", path=ROOT / "node_modules/.bin")
    if not esbuild:
        missing("esbuild is not installed; ./dev lint does that")
    assert builder.build(builder.read(SOURCES), esbuild) == builder.read(BUILT)
