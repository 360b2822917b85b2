"""Go: the file with `main`, what it needs of its folder, and the packages that it imports."""

import posixpath
import re
from functools import cached_property

from ketting.text import decode_text
from ketting_client.entries.files import Files
from ketting_client.entries.languages.language import Language
from ketting_client.entries.languages.linking import ALWAYS, Unit, linked
from ketting_client.entries.recipe import PROGRAM, Recipe
from ketting_client.entries.sources import (
    folders_above,
    in_utf8,
    reached,
    signs_of_aside,
    texts_of,
    words_in,
)

_FUNCTION = re.compile(r"^[ \t]*func *(?:\((?:\w+ +)?\*?(\w+)[^()\n]*\) *)?(\w+)", re.MULTILINE)
_GLOBALS = re.compile(r"^(?:var|const|type) *(?:\(((?:\n[^)\n].*|\n)*+)|(.*))", re.MULTILINE)
_NAMES = re.compile(r"^\t?(\w+(?:, *\w+)*)", re.MULTILINE)
_IGNORED = re.compile(r"^//(go:build| \+build) (ignore|windows|darwin)$", re.MULTILINE)
_MODULE = re.compile(r'^module[ \t"]+([^\s"]+)', re.MULTILINE)
_VERSION_LINE = re.compile(r"^[ \t]*go[ \t]+(\d{1,9})\.(\d{1,9}).*", re.MULTILINE)
_NEWER_LINE = re.compile(r"^[ \t]*(toolchain|godebug|tool)\b[ \t]*(\([^()]*\)|.*)", re.MULTILINE)


class Go(Language):
    suffixes = (".go",)
    main_function = re.compile(r"\bfunc\s+main\s*\(")
    standard_input = re.compile(r"\b(os|syscall)\.Stdin|\bfmt\.Scan|/dev/stdin")
    definition = re.compile(r"^(?:func *(?:\([^()\n]*\) *)?|var +)(\w+)", re.MULTILINE)

    @cached_property
    def mains(self) -> list[str]:
        return [path for path in super().mains if not path.endswith("_test.go")]

    def sources(self, main: str) -> list[str]:
        others = set(self._packages.get(posixpath.dirname(main), ())) - set(self.mains)
        units = {path: self._units[path] for path in (main, *others)}
        return reached(
            linked(main, units, lambda path: (signs_of_aside(path),)), self._imported.__getitem__
        )

    def recipe(self, main: str, sources: list[str]) -> Recipe:
        above = folders_above(main)
        marked = (f for name in ("go.work", "go.mod") for f in above if f + name in self.files)
        root = next(marked, "")
        own = (f"./{p.removeprefix(root)}" for p in sources if folders_above(p) == above)
        build, mended = ("go", "build", "-o", PROGRAM, *own), in_utf8(self.texts)
        return Recipe("Go", "exec", (PROGRAM,), (build,), ("go",), mended, root.rstrip("/"))

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages: dict[str, list[str]] = {}
        for path, text in self.texts.items():
            if not path.endswith(("_test.go", "_windows.go", "_darwin.go")):
                files = packages.setdefault(posixpath.dirname(path), [])
                files += [] if _IGNORED.search(text) else [path]
        return packages

    @cached_property
    def _units(self) -> dict[str, Unit]:
        units = {}
        for path, code in self.code.items():
            functions = _FUNCTION.findall(code)
            lines = "\n".join(map("".join, _GLOBALS.findall(re.sub("(?m)^ {2,4}", "\t", code))))
            names = words_in(" ".join(_NAMES.findall(lines))) - {"_"}
            offers = names | {owner or name for owner, name in functions}
            owns = names | {f"{owner}.{name}" for owner, name in functions} - {".init"}
            always = {ALWAYS} if "init" in offers and not signs_of_aside(path) else set()
            units[path] = Unit(offers - {"init"} | always, owns, words_in(code))
        return units

    @cached_property
    def _imported(self) -> dict[str, set[str]]:
        """By file, the files of the packages that it imports."""
        by_path: dict[str, list[str]] = {}
        for module, text in texts_of(self.files, ("go.mod",)).items():
            name, root = _MODULE.search(text), folders_above(module)[0]
            for folder, files in self._packages.items():
                if name and f"{folder}/".startswith(root):
                    by_path[f"{name[1]}/{folder[len(root) :]}".rstrip("/")] = files
        return {
            path: {each for name in set(text.split('"')) for each in by_path.get(name, ())}
            for path, text in self.uncommented.items()
        }


def is_module_file(path: str) -> bool:
    return posixpath.basename(path) in ("go.mod", "go.work")


def for_version(files: Files, version: tuple[int, int]) -> Files:
    """Rewrite the modules' files to ask for no newer Go, which couldn't be fetched."""

    def lowered(line: re.Match[str]) -> str:
        return "go {}.{}".format(*min(version, (int(line[1]), int(line[2]))))

    texts = {path: decode_text(files[path]) for path in files if is_module_file(path)}
    return in_utf8(
        {p: _VERSION_LINE.sub(lowered, _NEWER_LINE.sub("", t)) for p, t in texts.items()}
    )
