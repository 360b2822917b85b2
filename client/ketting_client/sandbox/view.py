"""What a sandbox sees of this machine: the system, compilers, and Python with a few libraries."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

import ketting
from ketting_client.credentials import home as tokens_folder
from ketting_client.fast_rules import machine_code

OWN = "/opt/ketting"
PYTHON = f"{OWN}/bin/python3"

_PYTHONS = (PYTHON, f"{OWN}/bin/python")
_SYSTEM = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "etc/ld.so.cache", "etc/alternatives")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
# With the last three, `ketting` reads text.
_LIBRARIES = ("ketting", "numpy", "msgspec", "msgpack", "bs4", "soupsieve", "typing_extensions")
_CLIENT = Path(__file__).resolve().parents[1]
_SEARCH_KIT = ("__init__.py", "atomic.py", "code_cache.py", "fast_rules", "search")
_RULES = Path(ketting.__file__).resolve().parent
_CHAIN_RULES = ("__init__.py", "chain", "errors.py", "reasons.py", "text.py")
_CODE_CACHE = f"{OWN}/cache"
# Version managers put a stand-in on the PATH, so these tools are asked where they really are.
_TOOLS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("gcc", "g++", "make", "javac", "java"), ()),
    "node": ("-p", "path.resolve(process.execPath, '../..')"),
    "rustc": ("--print", "sysroot"),
    "go": ("env", "GOROOT"),
}
# The rest of a tool's folder may hold anything: in ~/.local, for one, `share` has tokens.
_TOOL_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "pkg", "src", "go.env")


@dataclass(frozen=True)
class View:
    """What a sandbox sees: `mounts` are bubblewrap's arguments, and `path` is the PATH within."""

    mounts: tuple[str, ...]
    path: tuple[str, ...]
    python_path: tuple[str, ...]

    @staticmethod
    def of_this_machine(private: Iterable[Path] = ()) -> "View":
        """Work out the view. `private` paths stay hidden also in a system folder, as /usr/src."""
        tools = [folder for name in _TOOLS if (folder := _home_of(name))]
        python = Path(sys.base_prefix).resolve()
        # The kit is compiled out here, by us: an entry can only read the result.
        code = machine_code.prepare()
        names = (*_LIBRARIES, "llvmlite") if code else _LIBRARIES
        libraries = [folder for name in names for folder in _package(name)]
        shown = [
            *(Path("/", name) for name in _SYSTEM),
            *Path("/etc").glob("java*"),
            *(folder / part for folder in tools for part in _TOOL_PARTS),
            *(system for folder in tools for system in folder.glob("*-linux-gnu")),  # conda's gcc
            *(python / part for part in ("bin", "lib", "lib64")),
            *libraries,
        ]
        hidden = [*private, *_never_shown()]
        interpreter = python / "bin" / f"python{sysconfig.get_python_version()}"
        links = (word for link in _PYTHONS for word in ("--symlink", str(interpreter), link))
        bins = dict.fromkeys(str(folder / "bin") for folder in tools)
        return View(
            mounts=(*_mounts(shown, hidden), "--dir", f"{OWN}/bin", *links, *_search_kit(code)),
            path=(*(folder for folder in bins if folder not in _SYSTEM_PATH), *_SYSTEM_PATH),
            python_path=(f"{OWN}/lib", *dict.fromkeys(str(each.parent) for each in libraries)),
        )

    def without_puzzles(self) -> "View":
        """Cover all of `ketting` but chain reaction, as the rest makes and solves the puzzles."""
        parts = (str(_RULES / name) for name in _CHAIN_RULES)
        kept = (word for part in parts for word in ("--ro-bind", part, part))
        cover = ("--tmpfs", str(_RULES), *kept, "--remount-ro", str(_RULES))
        return replace(self, mounts=(*self.mounts, *cover))

    def has(self, tool: str) -> bool:
        return self.find(tool) is not None

    def find(self, tool: str) -> str | None:
        return shutil.which(tool, path=os.pathsep.join(self.path))

    def environment(self) -> dict[str, str]:
        return {
            "PATH": ":".join([f"{OWN}/bin", *self.path]),
            "PYTHONPATH": ":".join(self.python_path),
            "NUMBA_CACHE_DIR": _CODE_CACHE,
            "HOME": "/tmp",
            "TMPDIR": "/tmp",
            "LANG": "C.UTF-8",
        }


def importable(with_puzzles: bool) -> tuple[str, ...]:
    """List the modules that an entry has, besides its own and Python's."""
    kit = (f"{_CLIENT.name}.{Path(name).stem}" for name in _SEARCH_KIT)
    chain = (f"{_RULES.name}.{Path(name).stem}" for name in _CHAIN_RULES)
    whole = (name for name in _LIBRARIES if with_puzzles or name != _RULES.name)
    return (*whole, *chain, "llvmlite", *kit)


def _home_of(tool: str) -> Path | None:
    """Find the folder above the tool's `bin`."""
    if not (found := shutil.which(tool)):
        return None
    folder = Path(found).resolve().parent.parent
    if question := _TOOLS[tool]:
        with suppress(OSError, subprocess.SubprocessError):
            answer = subprocess.check_output(
                [found, *question], text=True, timeout=20, stderr=subprocess.DEVNULL, cwd="/"
            )
            folder = Path(answer.strip() or folder).resolve()
    return None if Path.home().resolve().is_relative_to(folder) else folder


def _package(name: str) -> list[Path]:
    """Find a lone module's file, or a package's folder and that of its wheel's C libraries."""
    spec = find_spec(name)
    assert spec and spec.origin
    file = Path(spec.origin).resolve()
    return [file] if file.stem == name else [file.parent, file.parent.with_name(f"{name}.libs")]


def _search_kit(code: Path | None) -> Iterator[str]:
    """Mount a `ketting_client` that has only the search kit in it, and the kit's machine code."""
    places = {Path(OWN, "lib", _CLIENT.name, name): _CLIENT / name for name in _SEARCH_KIT}
    if code:
        places[Path(_CODE_CACHE, "ketting", code.name)] = code.resolve()
    for inside, outside in places.items():
        yield from ("--dir", str(inside.parent), "--ro-bind", str(outside), str(inside))


def _never_shown() -> Iterator[Path]:
    yield from (Path.home(), tokens_folder(), Path(tempfile.gettempdir()))
    # The built-in levels, and any other installation.
    yield _CLIENT
    for prefix in ("/usr", "/usr/local"):
        yield from Path(prefix).glob("lib*/python3*/*-packages/ketting*")
    yield Path(sysconfig.get_path("purelib", vars={"base": sys.base_prefix}))


def _mounts(shown: Iterable[Path], hidden: Iterable[Path]) -> Iterator[str]:
    """List the mounts from the root down, as the deepest rule about a path counts."""
    rules = {path.resolve(): False for path in hidden} | dict.fromkeys(shown, True)
    applied: dict[Path, bool] = {}
    for path, show in sorted(rules.items()):
        is_shown = next((applied[above] for above in path.parents if above in applied), False)
        if show == is_shown or not path.exists():
            continue
        applied[path] = show
        if show and path.is_symlink() and path.parent == Path("/"):
            yield from ("--symlink", str(path.readlink()), str(path))
        elif show:
            # Left to itself, bubblewrap may make the folders above it for their owner alone.
            yield from ("--dir", str(path.parent), "--ro-bind", str(path), str(path))
        elif path.is_dir():
            yield from ("--tmpfs", str(path))
        else:
            yield from ("--ro-bind", os.devnull, str(path))
    for path, show in applied.items():
        if not show and path.is_dir():
            yield from ("--remount-ro", str(path))
