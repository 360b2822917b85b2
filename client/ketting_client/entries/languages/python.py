"""Python: a file with `choose` or `solve`, or a script, and the modules that it imports."""

import re
import sys
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ketting_client.entries import python_source
from ketting_client.entries.languages.language import Language
from ketting_client.entries.python_source import PythonSource
from ketting_client.entries.recipe import PYTHON, Recipe
from ketting_client.entries.sources import distance, folders_above, reached, signs_of_aside

_INSTALLED = {*sys.stdlib_module_names, "ketting", "ketting_client", "numpy"}
_STARTER = "ketting-main.py"
# What stands for the folder around the entry, which is gone if it only wrapped it.
_OUTSIDE = "../"
_STARTER_START = """\
import importlib, importlib.util, os, runpy, sys, types
here = os.path.dirname(os.path.abspath(__file__))
sys.path[:0] = [os.path.join(here, root) for root in {roots!a}]
"""
_AS_A_PACKAGE = """\
sys.modules[{name!a}] = package = types.ModuleType({name!a})
package.__path__, package.__package__ = [here], {name!a}
if os.path.exists(start := os.path.join(here, "__init__.py")):
    package.__file__ = start
    importlib.util.spec_from_file_location({name!a}, start).loader.exec_module(package)
"""
_RUN = 'runpy.run_module({module!a}, run_name="__main__", alter_sys=True)\n'
_IMPORT = """\
bot = importlib.import_module({module!a})
globals().update({{name: getattr(bot, name) for name in ("choose", "solve") if hasattr(bot, name)}})
"""


class _Import(NamedTuple):
    files: list[str]
    #: The folder that has to be on Python's path for it, if any.
    root: str | None = None
    #: The name by which it knows the entry itself, if it does.
    package: str | None = None


class Python(Language):
    suffixes = (".py",)
    is_scripted = True
    standard_input = python_source.READS_INPUT
    test_framework = re.compile(
        r"^(from|import) +(\w+, *){0,20}(unittest|pytest|hypothesis|nose2?)\b", re.MULTILINE
    )
    definition = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+)(?=.{0,99}=)|if\b)", re.MULTILINE)

    @cached_property
    def uncommented(self) -> dict[str, str]:
        return {path: python_source.without_comments(text) for path, text in self.texts.items()}

    def sources(self, main: str) -> list[str]:
        return reached([main], lambda p: (f for each in self._imports(main, p) for f in each.files))

    def recipe(self, main: str, sources: list[str]) -> Recipe:
        starter = self._starter(main, sources)
        path, mended = (_STARTER, {_STARTER: starter.encode()}) if starter else (main, {})
        if not self._is_program(main, sources):
            return Recipe("Python", "file", (f"./{path}",), mended=mended)
        check = (PYTHON, "-P", "-m", "py_compile", f"./{main}")  # runs none of its modules
        return Recipe("Python", "exec", (PYTHON, f"./{path}"), (check,), mended=mended)

    def may_play(self, main: str, sources: list[str]) -> bool:
        source = self._examined[main]
        # What borrows from two bots and then acts is letting them play each other.
        bots = sum(self._examined[path].can_be_asked for path in sources)
        is_referee = source.borrows and source.acts and bots > 1
        return (source.is_bot and not is_referee) or (
            source.acts and super().may_play(main, sources)
        )

    def plays_by_itself(self, main: str) -> bool:
        source = self._examined[main]
        return (source.is_bot and not source.borrows) or main in self.readers

    def calls_a_reader(self, main: str, sources: list[str]) -> bool:
        return self._examined[main].is_bot or super().calls_a_reader(main, sources)

    def _is_program(self, main: str, sources: list[str]) -> bool:
        source = self._examined[main]
        has_bot = any(self._examined[path].can_be_asked for path in sources)
        return source.is_program or (
            source.acts and not has_bot and super().may_play(main, sources)
        )

    @cached_property
    def _examined(self) -> dict[str, PythonSource]:
        return {path: python_source.examine(self.files[path]) for path in self.texts}

    def _starter(self, main: str, sources: list[str]) -> str | None:
        """Write a script that sets up imports as an editor or `python -m` would, if need be."""
        imports = [each for path in sources for each in self._imports(main, path)]
        above = folders_above(main)
        roots = {each.root for each in imports if each.root is not None}
        packages = sorted({each.package for each in imports if each.package})
        levels = [_level(name) for name in self._examined[main].imports]
        if roots <= {above[0]} and not packages and not any(levels):
            return None
        home = above[0]
        if any(levels):  # the main file is itself a module in a package
            outer = [root for root in above[max(levels) :] if root in roots] or above[max(levels) :]
            home = outer[0] if outer else _OUTSIDE
        module = main[:-3].removeprefix(home).replace("/", ".")
        if home == _OUTSIDE:
            packages = packages or ["entry"]
            module = f"{packages[0]}.{module}"
        path = sorted(({home} | roots) - {_OUTSIDE}, key=lambda root: (distance(main, root), root))
        return (
            _STARTER_START.format(roots=path)
            + "".join(_AS_A_PACKAGE.format(name=name) for name in packages)
            + (_RUN if self._is_program(main, sources) else _IMPORT).format(module=module)
        )

    def _imports(self, main: str, path: str) -> Iterator[_Import]:
        """Find the modules of the entry's own that a file imports."""
        for name in self._examined[path].imports:
            parts, above = name.lstrip(".").split("."), folders_above(path)
            if level := _level(name):
                package = above[min(level, len(above)) - 1]
                yield _Import(self._modules(package, ["__init__"]) + self._modules(package, parts))
            elif found := self._modules(home := folders_above(main)[0], parts):
                yield _Import(found, home)
            elif parts[0] not in _INSTALLED:
                roots = sorted(
                    self._roots.get(parts[0], ()),
                    key=lambda root: (signs_of_aside(root), distance(main, root), root),
                )
                if (root := next((r for r in roots if self._modules(r, parts)), None)) is not None:
                    yield _Import(self._modules(root, parts), root)
                elif found := self._modules("", parts[1:]):
                    yield _Import(found, package=parts[0])

    def _modules(self, root: str, parts: list[str]) -> list[str]:
        """List the files that are run to import a dotted name from that folder."""
        names = (root + "/".join(parts[:length]) for length in range(1, len(parts) + 1))
        return [
            p for name in names for p in (f"{name}.py", f"{name}/__init__.py") if p in self.texts
        ]

    @cached_property
    def _roots(self) -> dict[str, set[str]]:
        """By the name of a module or a package, the folders that have one."""
        roots: dict[str, set[str]] = {}
        for path in self.texts:
            for folder in folders_above(path):
                name = path.removeprefix(folder).partition("/")[0].removesuffix(".py")
                roots.setdefault(name, set()).add(folder)
        return roots


def _level(name: str) -> int:
    return len(name) - len(name.lstrip("."))
