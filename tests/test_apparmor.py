"""The AppArmor profile for bubblewrap. It is compiled, but never loaded into a kernel."""

import re
import subprocess

from tests.support.needs import ROOT, program

PROFILE = (ROOT / "deploy" / "bwrap.apparmor").read_text(encoding="utf-8")


def test_the_profile_compiles():
    parser = program("apparmor_parser")
    version = subprocess.run([parser, "--version"], capture_output=True, text=True).stdout
    is_older = re.search(r"version [23]\.", version)  # as Debian 12's, which lacks these rules
    text = re.sub(r"(?m)^(abi .*|  userns,|  mqueue,)$", "", PROFILE) if is_older else PROFILE
    compiled = subprocess.run([parser, "-Q", "-K"], input=text, capture_output=True, text=True)
    assert compiled.returncode == 0, compiled.stderr


def test_only_bubblewrap_itself_gets_namespaces_and_capabilities():
    own, started = re.findall(r"(?ms)^profile .*?^}", PROFILE)
    for rule in ("userns,", "capability,"):
        assert rule in own
        assert rule not in started
