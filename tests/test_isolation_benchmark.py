"""The benchmark itself is timed, and so no test. These keep it complete and working."""

import subprocess
import sys

import pytest

from bench.isolation.abusers import ABUSERS
from ketting.protocol.codec import REQUESTS
from tests.support.needs import ROOT


def test_every_type_of_request_has_an_abuser():
    assert {name.partition(":")[0] for name in ABUSERS} == set(REQUESTS)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a second loopback address")
@pytest.mark.bulk
def test_it_runs():
    command = [sys.executable, "-m", "bench.isolation", "hello", "--connections=2", "--seconds=0.2"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert "bad_message" in done.stdout and "of 1 runs" in done.stdout
