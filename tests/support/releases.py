"""Ketting as it was at an earlier commit."""

import subprocess
from os import pathsep

from tests.support.needs import ROOT, missing
from tests.support.servers import clean_environment

FIRST_RELEASE, LATEST_RELEASE = "89f9cab", "6511b12"

_PACKAGES = ("shared", "server", "client")


def environment_of(commit, folder):
    """Variables under which the two commands run that commit's code."""
    archive = subprocess.run(["git", "archive", commit, *_PACKAGES], cwd=ROOT, capture_output=True)
    if archive.returncode:
        missing(f"git has no commit {commit} here")
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return clean_environment(PYTHONPATH=pathsep.join(str(folder / each) for each in _PACKAGES))
