"""How long the command takes to start, beside the last release: `python -m bench.startup`."""

import subprocess
import sys
import time
from statistics import median

from bench.common import machine, ratio, scratch
from tests.support.releases import LATEST_RELEASE, environment_of
from tests.support.servers import clean_environment

ROUNDS = 15


def seconds(environment: dict[str, str], *args: str) -> float:
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    started = time.perf_counter()
    subprocess.run([sys.executable, *args], env=environment, capture_output=True, check=True)
    return time.perf_counter() - started


def main() -> None:
    print(machine())
    with scratch() as folder:
        builds = {
            "now": clean_environment(),
            LATEST_RELEASE: environment_of(LATEST_RELEASE, folder),
        }
        for flag in ("--version", "--help"):
            rounds = [
                (
                    seconds(builds["now"], "-c", "import typer"),
                    *(seconds(each, "-m", "ketting_client", flag) for each in builds.values()),
                )
                for _ in range(1 + ROUNDS)
            ]
            typer, *times = zip(*rounds[1:], strict=True)  # the first round compiles
            for build, own in zip(builds, times, strict=True):
                took = f"{1000 * median(own):.0f} ms, or {ratio(own, typer)} times importing typer"
                print(f"ketting {flag}, {build}: {took}")


if __name__ == "__main__":
    main()
