"""Java: the class with `main`, and the classes that it names."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from ketting_client.entries.languages.c_family import FUNCTION
from ketting_client.entries.languages.language import Language
from ketting_client.entries.languages.linking import ALWAYS, Unit, linked
from ketting_client.entries.recipe import Recipe
from ketting_client.entries.sources import (
    distance,
    folders_above,
    in_utf8,
    named,
    signs_of_aside,
    stem,
    texts_of,
    words_in,
)

_MAIN = r"\bvoid\s+main\s*\("
_TOKEN = re.compile(rf"[{{}}]|\bpublic\b|\b(?:class|enum|interface|record)\s+(\w+)|{_MAIN}")
_WHOLE_PACKAGE = re.compile(r"\bimport\s+([\w.]+\.)\*")
_BY_NAME = re.compile(r"\b(forName|loadClass|ServiceLoader)\b")
_RESOURCES = re.compile(r"(?:.*?/)??(?:res|resources?)/", re.IGNORECASE)
_PROJECTS = ("pom.xml", "build.gradle", "build.gradle.kts", "manifest.mf", "project.properties")
_MAIN_CLASS = re.compile(r"main[.-]?class(?:name|\.set)?\W{1,9}([\w.]+)", re.IGNORECASE)
# With these, Java's heap grows only when it has to, so that garbage doesn't count as memory used.
_OPTIONS = ("-XX:+UseSerialGC", "-Xms48m", "-Xmn32m", "-XX:-UsePerfData")


class Java(Language):
    suffixes = (".java",)
    main_function = re.compile(_MAIN)
    standard_input = re.compile(
        r"\b(System\s*\.\s*(in\b|console|\*)|FileDescriptor\.in|readln|StdIn)|/dev/stdin"
    )
    test_framework = re.compile(r"\b(org\.(junit|testng|mockito|assertj)|junit\.framework)\.")
    definition = re.compile(rf"{FUNCTION}|\b(\w++) *=")

    def sources(self, main: str) -> list[str]:
        def rank(path: str) -> tuple[int, ...]:
            is_misnamed = stem(path) != self._class_with("public", path)
            return signs_of_aside(path), *distance(main, path), is_misnamed

        found = linked(main, self._units, rank)
        if not any(_BY_NAME.search(self.code[path]) for path in found):
            return found
        # It looks classes up while it runs, so any may be needed.
        units = dict(self._units)
        for path in units.keys() - {*self.tests, *self.mains}:
            if signs_of_aside(path) <= signs_of_aside(main):
                units[path] = units[path]._replace(offers={ALWAYS})
        return linked(main, units, rank)

    def recipe(self, main: str, sources: list[str]) -> Recipe:
        # A course site renames files after their authors, and Java insists on the class's name.
        copies = {
            f"ketting-sources/{number}/{self._class_with('public', path)}.java": self.texts[path]
            for number, path in enumerate(sources)
        }
        # A package that is imported has to exist, even if nothing of it is used.
        imported = {each for path in sources for each in _WHOLE_PACKAGE.findall(self.code[path])}
        unused = set(map(self._package, self.code)) - set(map(self._package, sources))
        for number, package in enumerate(sorted(imported & unused), len(sources)):
            copies[f"ketting-sources/{number}/Empty.java"] = f"package {package[:-1]}; enum $ {{}}"
        classes = ["ketting-classes", ".", *named(self.files, (".jar",))]
        build = ("javac", "-encoding", "UTF-8", "-cp", os.pathsep.join(classes), "-d", classes[0])
        classes[1:1] = self._resource_folders(sources)
        run = ("java", *_OPTIONS, "-cp", os.pathsep.join(classes), self._main_class(main))
        steps = ((*build, *copies),)
        return Recipe("Java", "exec", run, steps, ("javac", "java"), in_utf8(copies))

    def definitions_in(self, text: str) -> Iterator[re.Match[str]]:
        """Yield the methods and the fields, but no local variables."""
        depth = start = 0
        for found in self.definition.finditer(text):
            depth += text.count("{", start, found.start()) - text.count("}", start, found.start())
            start = found.start()
            if found[1] or depth == 1:
                yield found

    def endorsement(self, path: str) -> int:
        return int(self._main_class(path) in self._declared)

    @cached_property
    def _declared(self) -> set[str]:
        return set(_MAIN_CLASS.findall("\n".join(texts_of(self.files, _PROJECTS).values())))

    @cached_property
    def _units(self) -> dict[str, Unit]:
        declared = {path: {name for name, _ in self._classes[path]} for path in self.code}
        names = set().union(*declared.values())
        units = {}
        for path, code in self.code.items():
            package = self._package(path)
            visible = {package, *_WHOLE_PACKAGE.findall(code)[:50]}
            mentions = {each + name for each in visible for name in names & words_in(code)}
            for dotted in set(re.findall(r"\b\w++(?:\.\w++){1,20}", code)):
                mentions.update([*accumulate(dotted.split("."), "{}.{}".format)][1:])
            own = {package + name for name in declared[path]}
            units[path] = Unit(own, own, mentions)
        return units

    def _resource_folders(self, sources: list[str]) -> list[str]:
        """List the folders whose files an editor, Maven or Gradle would put among the classes."""
        resources = {found[0] for p in named(self.files, ("",)) if (found := _RESOURCES.match(p))}
        roots = {
            folders_above(path)[0].removesuffix(self._package(path).replace(".", "/"))
            for path in sources
        }
        folders = sorted((resources | roots) - {""}, key=lambda path: (signs_of_aside(path), path))
        return [posixpath.normpath(folder) for folder in folders]

    def _package(self, path: str) -> str:
        """Return the prefix of a file's classes."""
        package = re.search(r"\bpackage\s+([\w.]+)", self.code[path])
        return f"{package[1][:200]}." if package else ""

    def _main_class(self, path: str) -> str:
        return self._package(path) + self._class_with("void", path)

    def _class_with(self, word: str, path: str) -> str:
        """Name the outer class that is `public`, or has the `void` main; else the file's name."""
        return next((name for name, has in self._classes[path] if word in has), stem(path))

    @cached_property
    def _classes(self) -> dict[str, list[tuple[str, set[str]]]]:
        return {path: list(_outer_classes(code)) for path, code in self.code.items()}


def _outer_classes(code: str) -> Iterator[tuple[str, set[str]]]:
    """Yield each one's name, with "public" if it is, and "void" if it has a main method."""
    depth, name, words = 0, "", set[str]()
    for token in _TOKEN.finditer(code):
        depth += (token[0] == "{") - (token[0] == "}")
        if token[0] == "}" and not depth and name:
            yield name, words
            name, words = "", set()
        elif token[1] and not depth:
            name = token[1][:200]
        elif token[0].startswith("void") or (token[0] == "public" and not depth):
            words.add(token[0].split()[0])
    if name:
        yield name, words
