"""How long an entry's runtime needs to start and exit, measured with an empty program."""

import re
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ketting.text import decode_text
from ketting_client.entries.entry import Entry
from ketting_client.entries.python_source import examine
from ketting_client.players.building import build
from ketting_client.players.child import Output
from ketting_client.players.player import Fault
from ketting_client.players.sandboxed import workplace_for
from ketting_client.players.spec import START_MS, Spec
from ketting_client.players.stopwatch import Stopwatch
from ketting_client.sandbox.bubblewrap import Sandbox

_RUNS = 5
# One start is slower than another, and the system counts CPU time in steps.
_FACTOR, _STEP_MS = 1.5, 10
_JAVA = """public class Empty {
    public static void main(String[] words) { new java.util.Scanner(System.in).hasNextLine(); }
}"""
_NODE = 'require("readline").createInterface({ input: process.stdin });'
_INTERPRETERS = ("bash", "julia", "lua", "perl", "php", "pypy", "pypy3", "ruby")
# These come with Ketting's Python, so loading them is part of its start.
_LIBRARIES = ("ketting.chain", "ketting_client.search", "numpy")
_PROGRAM = re.compile(r"""\s*(?:(?:exec|\S*env|\w+=\S*)\s+)*["']?([^\s"']*)["']?\s*(\S*)""")
_SCRIPT_BYTES = 4096

#: A file's name and text.
_EmptyProgram = tuple[str, str]
_measured: dict[tuple[_EmptyProgram, Sandbox | None], float] = {}


async def free_start_ms(spec: Spec) -> float:
    """Return the time that a built entry gets for free, whenever it starts."""
    for empty in _empty_programs(spec):
        key = empty, spec.sandbox
        with suppress(Fault, TimeoutError):
            if key not in _measured:
                _measured[key] = await _measure(empty, spec.sandbox)
            return _FACTOR * _measured[key] + _STEP_MS
    return _STEP_MS


def runtime_of(spec: Spec) -> str:
    """Name the installed program that runs an entry, also behind a shell or a script."""
    assert spec.folder
    if spec.kind == "file":
        return "python"
    is_line = spec.words[:2] in (("sh", "-c"), ("cmd", "/c"))
    program, argument = _last_command(" ".join(spec.words[2:])) if is_line else (spec.words[0], "")
    script = _script(spec.folder, argument if program in ("sh", "bash") else program)
    if script.startswith("#!"):
        program, _ = _last_command(script[2:].partition("\n")[0])
    if script and Path(program).name in ("sh", "bash"):
        program, _ = _last_command(script)
    if Path(program).name != program and not Path(program).is_absolute():
        return ""  # one of its own files, whatever that is called
    name = Path(program).name.removesuffix(".exe")
    return "python" if name.startswith("python") else name


def libraries_of(folder: Path) -> list[str]:
    """List the given libraries that an entry's Python imports, however it writes that."""
    sources = [path.read_bytes() for path in folder.rglob("*.py") if path.is_file()]
    return [library for library in _LIBRARIES if any(_imports(it, library) for it in sources)]


def _imports(source: bytes, library: str) -> bool:
    is_named = library.partition(".")[0] in decode_text(source)  # which spares most a parse
    return is_named and any(f"{it}.".startswith(f"{library}.") for it in examine(source).imports)


def _last_command(lines: str) -> tuple[str, str]:
    """Find the first two words of a shell's last command."""
    commands = re.split(r"&&|[;\n]", re.sub(r"(^|\s)#.*", r"\1", lines))
    found = _PROGRAM.match(next((each for each in reversed(commands) if each.strip()), ""))
    assert found
    return found[1], found[2]


def _script(folder: Path, name: str) -> str:
    with suppress(OSError, ValueError):
        if (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
            with path.open("rb") as file:
                return file.read(_SCRIPT_BYTES).decode(errors="replace")
    return ""


def _empty_programs(spec: Spec) -> Iterator[_EmptyProgram]:
    """Yield empty programs for an entry's runtime, the closest first."""
    assert spec.folder
    match runtime := runtime_of(spec):
        case "python":
            imports = "".join(f"import {name}\n" for name in libraries_of(spec.folder))
            body = (
                "def choose(game): ..." if spec.kind == "file" else "import sys\nsys.stdin.read()"
            )
            yield "empty.py", imports + body
        case "node":
            yield "empty.js", _NODE
        case "java":
            yield "Empty.java", _JAVA
            yield "ketting.toml", 'run = "java -version"'  # where there is no compiler
        case _ if runtime in _INTERPRETERS:
            yield "ketting.toml", f'run = "{runtime} /dev/null"'
    yield "ketting.toml", 'run = "exit"'


async def _measure(empty: _EmptyProgram, sandbox: Sandbox | None) -> float:
    """Time a few runs. Waiting for a core doesn't count, so a busy machine gives the same."""
    (name, text), times = empty, []
    with tempfile.TemporaryDirectory(prefix="ketting-") as folder:
        built = await build(name, Entry.of({name: text.encode()}), Path(folder, "entry"), sandbox)
        place = workplace_for(launch := built.spec.launch())
        try:
            for watch in (Stopwatch() for _ in range(_RUNS)):
                child = await place.start(launch.command, Output())
                try:
                    child.close_input()
                    await watch.run_from_launch(child.run_out(), START_MS, child.usage)
                finally:
                    await child.finish(0)
                if breach := child.breach():
                    raise Fault(breach)
                times.append(watch.own_ms)
        finally:
            await place.close()
    return statistics.median(times)
