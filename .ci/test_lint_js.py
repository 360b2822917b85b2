"""`./dev lint` holds new JavaScript to Biome and tsc, and leaves the exempt files alone."""

import os
import subprocess
import sys

import pytest
from lint_js import PAGE, exempt_files, javascript_files

from tests.support.needs import ROOT

IN_THE_PAGE, ELSEWHERE = f"{PAGE}js/lint_trial.js", "examples/lint_trial.mjs"
CLEAN = """\
import { ordinal } from "./ui/format.js";
import "./main.js";

/** @param {number} place */
export function describe(place) {
  return ordinal(place);
}
"""
FOR_NODE = 'import { argv } from "node:process";\n\nexport const name = argv[2];\n'
LINT_ERROR = "export function stop() {\n  debugger;\n}\n"
TYPE_ERROR = '\n/** @type {number} */\nexport const most = "nine";\n'
NO_TYPES = "export function twice(x) {\n  return 2 * x;\n}\n"


def lint_with(files):
    try:
        for name, source in files.items():
            (ROOT / name).write_text(source)
        return subprocess.run([ROOT / "dev", "lint"], capture_output=True, text=True)
    finally:
        for name in files:
            (ROOT / name).unlink(missing_ok=True)


def test_clean_files_pass_though_they_import_exempt_ones():
    done = lint_with({IN_THE_PAGE: CLEAN, ELSEWHERE: FOR_NODE})
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        (IN_THE_PAGE, LINT_ERROR, "noDebugger"),
        (IN_THE_PAGE, CLEAN + TYPE_ERROR, "TS2322"),
        (ELSEWHERE, LINT_ERROR, "noDebugger"),
        (ELSEWHERE, NO_TYPES, "TS7006"),
    ],
    ids=["lint in the page", "type in the page", "lint elsewhere", "no types elsewhere"],
)
def test_an_error_in_a_new_file_fails(name, source, cause):
    done = lint_with({name: source})
    assert done.returncode == 1
    assert cause in done.stderr
    assert name in done.stderr


def test_the_list_of_exempt_files_only_shrinks():
    assert exempt_files() <= javascript_files()
    assert len(exempt_files()) <= 87  # 84 of the page, and 3 in bench/rivals


def test_a_missing_node_is_named(tmp_path):
    command, environment = [sys.executable, ROOT / ".ci/lint_js.py"], {"PATH": str(tmp_path)}
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert "needs Node.js" in done.stderr
