"""Windows' own Python and wheels, under Wine. What it shows is evidence, and no proof."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from trial import run

from tests.support.needs import BIN, program
from tests.support.servers import clean_environment

PYTHON = "3.13"


def on_windows(path):
    return f"Z:{path}".replace("/", "\\")


def compile_for_windows(*args):
    run(program("x86_64-w64-mingw32-gcc"), *args)


def install_python(folder, project):
    run(
        *(program("micromamba"), "create", "-qy", "-p", folder, "-c", "conda-forge"),
        *("--platform", "win-64", f"python={PYTHON}"),
    )
    run(
        *(BIN / "uv", "pip", "install", "--python", sys.executable, "--link-mode", "copy"),
        *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON),
        *("--target", folder / "Lib" / "site-packages", project),
        *("--constraint", project / "constraints.txt"),
    )
    # Wine 8 lacks a function that wheels built with Rust need, and aborts in Python's WMI module.
    exports = folder / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    compile_for_windows("-shared", "-o", exports.with_suffix(".dll"), exports)
    (folder / "DLLs" / "_wmi.pyd").unlink()
    # It also aborts in CopyFile2, which shutil can do without.
    (folder / "Lib" / "sitecustomize.py").write_text("import _winapi\ndel _winapi.CopyFile2\n")


class Wine:
    """One Windows, whose programs run in `folder`."""

    def __init__(self, python: Path, prefix: Path, folder: Path):
        self.folder = folder
        self._wine, self._python = program("wine"), python / "python.exe"
        self._variables = clean_environment(
            WINEPREFIX=str(prefix),
            WINEDEBUG="-all",
            WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b;winedbg.exe=d",
            WINEPATH=";".join(map(on_windows, (python, python / "Library" / "bin"))),
            KETTING_HOME=on_windows(folder / "home"),
            LC_ALL="C.UTF-8",
        )
        for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONIOENCODING", "PYTHONUTF8", "DISPLAY"):
            self._variables.pop(name, None)
        # Wine's own programs stay, and would hold the pipes of whoever started them.
        prefix.mkdir(exist_ok=True)
        self._quietly(program("wineserver"), "--persistent=300")
        self._quietly(self._wine, "wineboot")

    def close(self):
        """End the programs of this prefix."""
        self._quietly(program("wineserver"), "--kill")

    @contextmanager
    def started(self, name, *args):
        """Its standard error goes into `stdout` too."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        place = {"cwd": self.folder, "env": self._variables, "encoding": "utf-8"}
        # By its path, as Wine starts a program on the PATH through another process.
        command = [self._wine, self._python if name == "python" else name, *args]
        with subprocess.Popen(command, **pipes, **place) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(self, *command, typed="", status=0):
        with self.started(*command) as process:
            printed, _ = process.communicate(typed, timeout=600)
        assert (process.returncode, "Traceback" in printed) == (status, False), printed
        return printed

    def _quietly(self, *command):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, env=self._variables, timeout=600, **streams)
