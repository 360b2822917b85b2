"""The part of `./dev lint` that runs Biome and `tsc --checkJs` on JavaScript.

The files that `biome.json` leaves out predate these checks, and are exempt from both.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MODULES = ROOT / "node_modules"
PAGE = "server/ketting_server/web/"
BUILT = "server/ketting_server/built_page"


def run(program: str, *args: str) -> subprocess.CompletedProcess[str]:
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run([program, *args], cwd=ROOT, encoding="utf-8", **output)


def tool(name: str) -> str:
    return shutil.which(name, path=MODULES / ".bin") or sys.exit(
        f"dev: {name} is missing. Delete node_modules, and it is installed again"
    )


def install() -> None:
    npm = shutil.which("npm")
    if not npm or not shutil.which("node"):
        sys.exit(
            "dev: building or checking JavaScript needs Node.js 18 or newer, with npm. "
            "On Debian or Ubuntu: sudo apt install nodejs npm"
        )
    wanted, stamp = (ROOT / "package.json").read_bytes(), MODULES / "installed"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("dev: installing Biome, TypeScript and esbuild into node_modules, once")
    # package.json pins exact versions. A lock file would add the address of somebody's mirror.
    done = run(npm, "install", "--include=dev", "--no-package-lock", "--no-audit", "--no-fund")
    if done.returncode:
        sys.exit(f"{done.stdout}dev: npm could not install the tools; the cause is above")
    stamp.write_bytes(wanted)


def exempt_files() -> set[str]:
    patterns = json.loads((ROOT / "biome.json").read_bytes())["files"]["includes"]
    return {pattern[1:] for pattern in patterns if pattern.startswith("!")} - {BUILT}


def javascript_files() -> set[str]:
    """All sources that git doesn't ignore, whether they were added yet or not."""
    listed = run("git", "ls-files", "-z", "-co", "--exclude-standard", "*.js", "*.mjs", "*.cjs")
    if listed.returncode:
        sys.exit(f"dev: git could not list the files: {listed.stdout}")
    names = listed.stdout.split("\0")
    return {name for name in names if (ROOT / name).is_file() and not name.startswith(BUILT)}


def passes_biome() -> bool:
    done = run(tool("biome"), "check", "--error-on-warnings", "--no-errors-on-unmatched")
    print(done.stdout, end="")
    return done.returncode == 0


def passes_tsc(files: list[str], exempt: set[str], types: list[str]) -> bool:
    if not files:
        return True
    with tempfile.TemporaryDirectory(dir=MODULES) as folder:
        config = {
            "extends": str(ROOT / "tsconfig.json"),
            "compilerOptions": {"types": types},
            "include": [],
            "files": [str(ROOT / name) for name in files],
        }
        Path(folder, "tsconfig.json").write_text(json.dumps(config))
        done = run(tool("tsc"), "--project", folder, "--pretty", "false")
    # tsc also checks what the files import, and can't be told to skip some of that.
    errors = re.findall(r"^\S.*\n(?: .*\n)*", done.stdout, re.MULTILINE)
    ours = [error for error in errors if error.partition("(")[0] not in exempt]
    print("".join(ours), end="")
    return not ours and (done.returncode == 0 or bool(errors))


def main() -> None:
    install()
    exempt = exempt_files()
    new = sorted(javascript_files() - exempt)
    results = [
        passes_biome(),
        # The page runs in a browser, so it must not be offered Node's globals.
        passes_tsc([name for name in new if name.startswith(PAGE)], exempt, types=[]),
        passes_tsc([name for name in new if not name.startswith(PAGE)], exempt, types=["node"]),
    ]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
