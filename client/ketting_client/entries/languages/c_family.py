"""C and C++: the file with `main`, its headers, and the files that define what these mention."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property

from ketting_client.entries.files import Files
from ketting_client.entries.languages import c_source
from ketting_client.entries.languages.language import Language
from ketting_client.entries.languages.linking import ALWAYS, Unit, linked
from ketting_client.entries.recipe import PROGRAM, Recipe
from ketting_client.entries.sources import (
    beside,
    distance,
    in_utf8,
    named,
    reached,
    signs_of_aside,
    stem,
    texts_of,
    words_in,
)

_C, _CPP = (".c",), (".cpp", ".cc", ".cxx", ".c++")
_HEADERS = (".h", ".hpp", ".hh", ".hxx", ".inc", ".inl", ".ipp", ".tpp", ".def")
_PROJECTS = ("makefile", "cmakelists.txt", ".cbp", ".vcxproj", ".dev", ".pro", "meson.build")
_INCLUDE = re.compile(r'#[ \t]*include[ \t]*(["<])([^">\n]{1,300})[">]')

#: The head of a function, in C and in the languages that look like it.
FUNCTION = (
    r"\b(?!(?:if|for|while|switch|catch|try|synchronized)\b)(\w++)"
    r"\s*+\([^(){};]*+\)[\w\s,.]{0,99}+\{"
)


class CFamily(Language):
    suffixes = (*_C, *_CPP, *_HEADERS)
    main_function = re.compile(r"(?<![:\w])main\s*\([^;{}()]*\)[\s\w>-]*\{")
    standard_input = re.compile(
        r"\b(stdin|w?cin|w?scanf(_s)?|getw?char\w*|gets(_s)?|STDIN_FILENO)\b|/dev/fd/0"
        r"|\b(read|fdopen)\s*\(\s*0"
    )
    test_framework = re.compile(
        r'#[ \t]*include[ \t]*["<](gtest/|gmock/|catch2/|criterion/|CUnit/|cppunit/|boost/test/'
        r"|(\w+/)?(catch|doctest|unity|cmocka|acutest|munit|minunit|greatest)\.h)|<check\.h>"
    )
    definition = re.compile(FUNCTION)

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._namesakes = defaultdict(list)
        for path in named(files, ("",)):
            self._namesakes[posixpath.basename(path).lower()].append(path)

    @cached_property
    def mains(self) -> list[str]:
        return [path for path, code in self._active.items() if self.main_function.search(code)]

    def sources(self, main: str) -> list[str]:
        own = reached([main], self._included)
        apart = self._units.keys() - {*self.mains, *self.tests, *self._parts_of_others(main), *own}
        units = {path: self._units[path] for path in (main, *apart) if path in self._units}
        headers = {stem(path) for path in self.texts if path not in self._units}

        def rank(path: str) -> tuple[int, ...]:
            has_header = stem(path) in headers
            return -self.endorsement(path), signs_of_aside(path), *distance(main, path), -has_header

        return reached(linked(main, units, rank) if units else [main], self._included)

    def recipe(self, main: str, sources: list[str]) -> Recipe:
        included = {path for source in sources for path in self._included(source)}
        units = [main, *(path for path in sources[1:] if path not in included)]
        texts = {path: self._respelled(path) for path in sources if path in self.texts}
        in_c = [path for path in units if path.lower().endswith(_C)]
        options = ("-O2", "-pthread", *self._searched(sources))
        c = ("gcc", *options, "-fcommon")
        if in_c == units:
            build = (*c, "-o", PROGRAM, "-x", "c", *(f"./{path}" for path in units), "-lm")
            return Recipe("C", "exec", (PROGRAM,), (build,), ("gcc",), in_utf8(texts))
        # Without `extern "C"`, the two only link if g++ is given both, and takes all for C++.
        is_mixed = any(re.search(r'extern\s*"C"', text) for text in texts.values())
        objects = {path: f"ketting-{n}.o" for n, path in enumerate(in_c) if is_mixed}
        steps = [(*c, "-c", "-o", made, "-x", "c", f"./{path}") for path, made in objects.items()]
        is_newer = re.search(r"\+\+2[3b]|(STANDARD |cxx_std_)23", "".join(self._projects.values()))
        cpp = ("g++", *options, "-std=gnu++2b" if is_newer else "-std=gnu++20", "-o", PROGRAM)
        rest = (f"./{path}" for path in units if path not in objects)
        steps.append((*cpp, *objects.values(), "-x", "c++", *rest, "-lm"))
        tools = ("g++", "gcc") if objects else ("g++",)
        return Recipe("C++", "exec", (PROGRAM,), tuple(steps), tools, in_utf8(texts))

    def endorsement(self, path: str) -> int:
        paths, stems = self._in_projects
        return 2 if path in paths else int(stem(path) in stems)

    @cached_property
    def _projects(self) -> dict[str, str]:
        projects = texts_of(self.files, _PROJECTS)
        return {path: re.sub("#.*", "", text) for path, text in projects.items()}

    @cached_property
    def _in_projects(self) -> tuple[set[str], set[str]]:
        """The paths that the project's files spell out, and the stems of all their words."""
        words = [
            (project, word.replace("\\", "/"))
            for project, text in self._projects.items()
            for word in set(re.findall(r"[\w./\\+-]+", text))
        ]
        return {beside(*each) for each in words}, {stem(word) for _, word in words}

    @cached_property
    def _active(self) -> dict[str, str]:
        macros = set().union(*map(c_source.macros_in, self.code.values()))
        units = named(self.code, (*_C, *_CPP))
        return {path: c_source.active(self.code[path], macros) for path in units}

    @cached_property
    def _units(self) -> dict[str, Unit]:
        shared = set().union(*map(c_source.shared_variables, self.code.values()))
        words = {path: words_in(code) for path, code in self.code.items()}
        units = {}
        for path, code in self._active.items():
            offers, owns = c_source.definitions(code, shared, path.lower().endswith(_CPP))
            if signs_of_aside(path):
                offers.discard(ALWAYS)
            seen = reached([path], self._included)
            mentions = {word for each in seen for word in words.get(each, ())}
            headers = {f"{stem(each)}.h" for each in seen[1:]}
            units[path] = Unit(offers | {f"{stem(path)}.h"}, owns, mentions | headers)
        return units

    def _parts_of_others(self, main: str) -> set[str]:
        """List the files that another includes, other than a test or a second program."""
        others = self.texts.keys() - {*self.mains, *self.tests} | {main}
        return {path for each in others for path in self._included(each)}

    def _included(self, path: str) -> list[str]:
        return [*self._includes.get(path, {}).values()]

    @cached_property
    def _includes(self) -> dict[str, dict[tuple[str, str], str]]:
        """By file: the opening mark and the path of each `#include` of its own, and the file."""
        return {
            path: {
                written: found
                for written in _INCLUDE.findall(text)
                if (found := self._find(path, *written))
            }
            for path, text in self.uncommented.items()
        }

    def _find(self, includer: str, mark: str, written: str) -> str | None:
        """Find a header wherever it lies, and in quotes also as Windows would."""
        path = written.replace("\\", "/")
        if mark == '"' and (near := beside(includer, path)) in self.files:
            return near
        namesakes = self._namesakes.get(posixpath.basename(path).lower(), [])
        fitting = [each for each in namesakes if f"/{each}".endswith(f"/{path}")]
        if mark == '"' and not path.startswith("sys/"):
            fitting = fitting or namesakes
        others = (each for each in fitting if each != includer)
        return min(others, key=lambda p: (signs_of_aside(p), distance(includer, p)), default=None)

    def _respelled(self, path: str) -> str:
        """Have each `#include` in quotes lead straight to its file."""

        def respell(line: re.Match[str]) -> str:
            found = self._includes[path].get((line[1], line[2]))
            if not found or line[1] == "<":
                return line[0]
            return f'#include "{posixpath.relpath(f"/{found}", posixpath.dirname(f"/{path}"))}"'

        return _INCLUDE.sub(respell, self.texts[path])

    def _searched(self, sources: list[str]) -> list[str]:
        """Give the options for own headers in <>. Only an include folder precedes the system's."""
        folders = {
            found.removesuffix(written)
            for path in sources
            for (mark, written), found in self._includes.get(path, {}).items()
            if mark == "<"
        }
        return [
            f"-I./{folder}" if stem(folder).lower().startswith("inc") else f"-idirafter./{folder}"
            for folder in sorted(folders)
        ]
