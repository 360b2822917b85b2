"""The process that runs a FILE.py player: `python script_host.py FILE SEED [MODULE…]`.

It replies {"value": …} or {"fault": …} to each line of JSON. The first reply comes unasked, and
lists the functions that the file defines. It imports nothing of the client, which a sandbox hides.
With MODULEs, the file finds no other installed ones, as in a sandbox.
"""

import faulthandler
import inspect
import json
import os
import random
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TextIO

from ketting.chain import Game
from ketting.text import decode_text

_SHOWN_FRAMES = 200


class _OnlyThese:
    """Refuses to import anything but these modules, Python's own and those in the folder."""

    def __init__(self, modules: Sequence[str], folder: Path) -> None:
        self._modules, self._folder = [*modules, *sys.stdlib_module_names], str(folder)

    def find_spec(self, name: str, *_: object) -> None:
        top = name.partition(".")[0]
        on_the_way = (f"{each}.".startswith(f"{name}.") for each in self._modules)
        within = (name.startswith(f"{each}.") for each in self._modules)
        is_given = any(on_the_way) or any(within) or top.startswith("_")
        if not (is_given or PathFinder.find_spec(top, [self._folder])):
            raise ModuleNotFoundError(f"No module named {name!r} in a contest", name=name)


def main(file: str, seed: str, *modules: str) -> None:
    questions, replies = _take_standard_streams()
    path = Path(file).resolve()
    if modules:
        sys.meta_path.insert(0, _OnlyThese(modules, path.parent))
    faulthandler.enable()
    random.seed(int(seed) if seed else None)

    def reply(work: Callable[..., object], *arguments: Any) -> None:
        try:
            line = json.dumps({"value": work(*arguments)}, default=_plain)
        except (Exception, SystemExit) as error:  # noqa: BLE001 (whatever the author's code raises)
            line = json.dumps({"fault": _report(error, path)})
        print(line, file=replies, flush=True)

    module = ModuleType(path.stem if path.stem not in sys.modules else f"{path.stem}_bot")
    reply(_load, module, path)
    for question in questions:
        reply(_answer, module, json.loads(question))


def _take_standard_streams() -> tuple[TextIO, TextIO]:
    """Keep both pipes to ourselves: the bot reads nothing, and its prints go to stderr."""
    questions, replies = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return questions, replies


def _load(module: ModuleType, path: Path) -> list[str]:
    """Run the file as an import would."""
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))
    sys.argv = [str(path)]
    exec(_compiled(path), vars(module))
    return [name for name in ("choose", "solve") if callable(getattr(module, name, None))]


def _compiled(path: Path) -> CodeType:
    source = path.read_bytes()
    with suppress(SyntaxError, ValueError):
        return compile(source, path, "exec")
    # Python refuses UTF-16 and undeclared Windows-1252, in which Windows saves files.
    return compile(decode_text(source), path, "exec")


def _answer(module: ModuleType, question: dict[str, Any]) -> object:
    function = getattr(module, question["function"])
    subject = question.get("puzzle") or Game.from_state(question["state"], question["seats"])
    offered = {"time_ms": question["time_ms"]}
    if isinstance(subject, Game) and (banks := question["state"].get("banks")):
        offered["bank_ms"] = banks[subject.next - 1]
    wanted = inspect.signature(function).parameters
    return function(subject, **{name: offered[name] for name in offered.keys() & wanted})


def _plain(value: Any) -> object:
    """Turn NumPy's numbers and arrays into Python's own, and anything else into words."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _report(error: BaseException, path: Path) -> str:
    """Print the author's part of the traceback, and sum it up in a line."""
    trace = traceback.TracebackException.from_exception(error, limit=-_SHOWN_FRAMES)
    trace.stack[:] = [frame for frame in trace.stack if frame.filename != __file__]
    sys.stderr.write("".join(trace.format()))
    lines = [frame.lineno for frame in trace.stack if frame.filename == str(path)]
    place = f" ({path.name}, line {lines[-1]})" if lines else ""
    return f"raised {type(error).__name__}: {error}".removesuffix(": ")[:200] + place


if __name__ == "__main__":
    main(*sys.argv[1:])
