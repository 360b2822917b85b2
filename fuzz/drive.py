"""Runs each target under atheris, in a process of its own. `fuzz/run` starts this."""

import re
import subprocess
import sys
from pathlib import Path

from fuzz.targets import TARGETS

FINDINGS = Path(__file__).parent / "findings"


def fuzz(name: str, seconds: str, work: Path) -> bool:
    corpus, log = work / name, work / f"{name}.log"
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(TARGETS[name].seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={seconds}", "-max_len=8192", "-timeout=10", "-rss_limit_mb=1024"]
    options += ["-print_final_stats=1", f"-artifact_prefix={FINDINGS / name}-", str(corpus)]
    with log.open("wb") as output:
        command = [sys.executable, "-m", "fuzz.child", name, *options]
        passed = subprocess.run(command, stdout=output, stderr=output).returncode == 0
    runs = re.findall(r"number_of_executed_units: (\d+)", log.read_text(errors="replace"))
    outcome = "nothing found" if passed else f"FAILED, see {log}"
    print(f"{name}: {runs[-1] if runs else 0} inputs, {outcome}", flush=True)
    return passed


def main(work: str, seconds: str = "30", *names: str) -> None:
    if not (seconds.isdecimal() and int(seconds) and TARGETS.keys() >= set(names)):
        sys.exit(f"usage: fuzz/run [SECONDS [TARGET...]]; the targets are {', '.join(TARGETS)}")
    passed = [fuzz(name, seconds, Path(work)) for name in names or TARGETS]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
