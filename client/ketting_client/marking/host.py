"""The process that runs a student's code. It knows no expected value, and nothing of Ketting.

it is told                                   it answers, as [KIND, TEXT]
                                             done, before any of the student's code
["program", STATEMENTS, USES_NUMPY, OUTER]   done
["load", FILE, SKIPPED, STAND_INS]           at "FILE:NUMBER" before each statement,
                                             skipped if that raises, and at last done
["case", PART]                               done
["run", LINE]                                done with the value's `repr`, or raised
"""

# Importing pathlib would make every start later.
# ruff: noqa: PTH100, PTH109, PTH118, PTH120

import json
import marshal
import os
import random
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from numbers import Number
from types import CodeType, ModuleType
from typing import Any

_PACKAGE = "hand_in"
_MAX_CHARACTERS, _MAX_ITEMS, _MAX_DEPTH = 1000, 100, 3
_MAX_BYTES, _MAX_CALLS = 2**30, 2000


class Host:
    """Follows the orders. As a finder and a loader, it imports the student's other files too."""

    def __init__(self) -> None:
        # Both pipes are kept to ourselves: the student reads nothing, and prints to nowhere.
        self._orders, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        for standard in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), standard)
        self._root, self._path = os.getcwd(), [*sys.path]
        self._statements: dict[str, list[CodeType]] = {}
        self._files: dict[str, str] = {}
        self._outer_packages: list[str] = []
        self._loaded: list[str] = []

    def serve(self) -> None:
        self._tell("done")
        for line in self._orders:
            order, *arguments = json.loads(line)
            try:
                self._tell("done", getattr(self, f"_{order}")(*arguments) or "")
            except BaseException as error:  # noqa: BLE001 (whatever the student's code raises)
                self._tell("raised", self._described(error))

    def _tell(self, kind: str, text: str = "") -> None:
        cut = text if len(text) <= _MAX_CHARACTERS else f"{text[:_MAX_CHARACTERS]}…"
        self._replies.write(json.dumps([kind, cut.encode(errors="replace").decode()]).encode())
        self._replies.write(b"\n")
        self._replies.flush()

    def _program(self, statements: str, uses_numpy: bool, outer_packages: list[str]) -> None:
        self._outer_packages = outer_packages
        self._statements = marshal.loads(bytes.fromhex(statements))
        self._files = {os.path.abspath(file): file for file in self._statements}
        if uses_numpy:  # now, and not in the time of some call
            __import__("numpy")

    def _load(self, file: str, skipped: list[str], stand_ins: str) -> None:
        while self._loaded:
            sys.modules.pop(self._loaded.pop(), None)
        self._skipped, self._at = skipped, ""
        self._stand_ins: dict[str, Any] = {}
        exec(stand_ins, self._stand_ins)
        path = os.path.abspath(os.path.join(self._root, file))
        os.chdir(os.path.dirname(path))
        sys.path[:] = [os.getcwd(), self._root, *self._path]
        sys.argv = [file]
        random.seed(0)
        # Within a package, relative imports work, and the file's own name hides no library.
        package = sys.modules[_PACKAGE] = ModuleType(_PACKAGE)
        package.__path__ = [self._root]
        module = self._module = ModuleType(".".join([_PACKAGE, *file.split("/")[:-1], "answer_"]))
        module.__file__, module.__package__ = path, module.__name__.rpartition(".")[0]
        sys.modules[module.__name__] = module
        self.exec_module(module)

    def _case(self, part: str) -> None:
        self._names = {part: getattr(self._module, part)} if hasattr(self._module, part) else {}
        random.seed(0)

    def _run(self, line: str) -> str:
        try:
            code = compile(line, "<case>", "eval")
        except SyntaxError:
            code = compile(line, "<case>", "exec")
        return _shown(eval(code, self._names))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in sys.builtin_module_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if not spec and name in self._outer_packages:
            spec = ModuleSpec(name, None)
            spec.submodule_search_locations = [self._root]
        if spec and not spec.origin:  # a folder, which would keep its modules for the next load
            self._loaded.append(name)
            return spec
        if not spec or os.path.abspath(spec.origin or "") not in self._files:
            return None
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        pass

    def exec_module(self, module: ModuleType) -> None:
        self._loaded.append(module.__name__)
        file = self._files[os.path.abspath(module.__file__ or "")]
        mend, importing = self._stand_ins.get("mend", id), self._at
        for number, code in enumerate(self._statements[file]):
            if f"{file}:{number}" not in self._skipped:
                mend(vars(module))
                self._go_to(f"{file}:{number}")
                try:
                    exec(code, vars(module))
                except BaseException as error:  # noqa: BLE001 (it costs this statement alone)
                    self._tell("skipped", self._described(error))
        mend(vars(module))
        self._go_to(importing)

    def _go_to(self, statement: str) -> None:
        self._at = statement
        self._tell("at", statement)

    def _described(self, error: BaseException) -> str:
        place, trace = "", error.__traceback__
        while trace:
            if (file := trace.tb_frame.f_code.co_filename) in self._statements:
                place = f" ({file}, line {trace.tb_lineno})"
            trace = trace.tb_next
        words = type(error).__name__
        with suppress(Exception):
            words = f"{words}: {error}".removesuffix(": ")
        return words[:200] + place


def _shown(value: Any, depth: int = 0) -> str:
    """Write what a value really is, whatever its own methods say. NumPy's numbers count as ours."""
    kind = type(value)
    if (numpy := sys.modules.get("numpy")) and issubclass(kind, numpy.generic):
        kind = type(value := value.item())
    plain: Any
    for plain in (type(None), bool, int, float, str):
        if issubclass(kind, plain):
            return str(plain.__repr__(value))
    for plain in (list, tuple):
        if issubclass(kind, plain) and depth < _MAX_DEPTH:
            items = [
                _shown(each, depth + 1) for each in plain.__getitem__(value, slice(_MAX_ITEMS))
            ]
            inner = ", ".join(items)
            return f"[{inner}]" if plain is list else f"({inner}{',' * (len(items) == 1)})"
    if issubclass(kind, Number) and hasattr(kind, "as_integer_ratio"):  # a Decimal or a Fraction
        return repr(float(value))
    return f"<{kind.__name__}>"


def _main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for ours in ("ketting", "ketting_client", "ketting_server"):
        sys.modules[ours] = None  # type: ignore[assignment]
    with suppress(ImportError, ValueError, OSError):  # for where there is no sandbox
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_BYTES, _MAX_BYTES))
    sys.setrecursionlimit(_MAX_CALLS)  # the sandbox's own would pass for an endless loop
    time.sleep = lambda _: None
    host = Host()
    sys.meta_path.insert(0, host)
    host.serve()


if __name__ == "__main__":
    _main()
