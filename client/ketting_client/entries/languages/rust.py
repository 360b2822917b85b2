"""Rust: a binary of a Cargo package, or else the file with `main`."""

import posixpath
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from ketting_client.entries.languages.language import Language
from ketting_client.entries.recipe import PROGRAM, Recipe
from ketting_client.entries.sources import (
    beside,
    folders_above,
    in_utf8,
    reached,
    stem,
    texts_of,
    words_in,
)

_MAX_CARGO_BYTES = 16 * 1024
_BINARY = re.compile(r"src/bin/([^/]+?)(?:/main)?\.rs")
_ENDS = (".rs", "/mod.rs")
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class _Binary(NamedTuple):
    name: str
    #: The folder of its Cargo.toml, with a slash.
    package: str
    is_default: bool = False


class Rust(Language):
    suffixes = (".rs",)
    main_function = re.compile(r"\bfn\s+main\s*\(")
    standard_input = re.compile(r"(?<!\.)\bstdin\b|from_raw_fd\(0")
    definition = re.compile(r"\bfn\s+(\w+)")

    @cached_property
    def mains(self) -> list[str]:
        """Cargo's binaries, and none of its examples, benchmarks and build scripts."""
        packages = tuple({binary.package for binary in self._binaries.values()})
        return [*self._binaries, *(path for path in super().mains if not path.startswith(packages))]

    def sources(self, main: str) -> list[str]:
        return reached([main], self._used)

    def recipe(self, main: str, sources: list[str]) -> Recipe:
        mended = in_utf8(self.texts)
        if not (binary := self._binaries.get(main)):
            options = ("-O", "--edition", "2021", "--crate-name", "bot", "-C", "strip=debuginfo")
            build = ("rustc", *options, "-o", PROGRAM, f"./{main}")
            return Recipe("Rust", "exec", (PROGRAM,), (build,), ("rustc",), mended)
        # Installing and cleaning up leaves only the program, which is copied for every game.
        package = f"./{binary.package}"
        install = (
            *("cargo", "install", "--offline", "--force", "--ignore-rust-version"),
            *("--path", package, f"--bin={binary.name}", "--root", "ketting-cargo"),
        )
        steps = (install, ("cargo", "clean", "--manifest-path", f"{package}Cargo.toml"))
        run = (f"./ketting-cargo/bin/{binary.name}",)
        return Recipe("Rust", "exec", run, steps, ("cargo",), mended)

    def endorsement(self, path: str) -> int:
        return int(path in self._binaries and self._binaries[path].is_default)

    @cached_property
    def _packages(self) -> dict[str, dict[str, Any]]:
        """Each Cargo.toml by its folder. Where one can't be read, Cargo is going to say why."""
        packages: dict[str, dict[str, Any]] = {}
        for path, text in texts_of(self.files, ("cargo.toml",)).items():
            packages[folder := folders_above(path)[0]] = {"package": {"name": "unknown"}}
            with suppress(*_MALFORMED):
                packages[folder] = tomllib.loads(text[:_MAX_CARGO_BYTES])
        return packages

    @cached_property
    def _binaries(self) -> dict[str, _Binary]:
        found = {}
        for folder, project in self._packages.items():
            with suppress(*_MALFORMED):
                default = project["package"].get("default-run")
                for path, name in self._targets(folder, project):
                    if path in self.texts:
                        found[path] = _Binary(str(name), folder, name == default)
        return found

    def _targets(self, folder: str, project: dict[str, Any]) -> Iterator[tuple[str, object]]:
        yield f"{folder}src/main.rs", project["package"]["name"]
        for path in self.texts:
            if path.startswith(folder) and (found := _BINARY.fullmatch(path[len(folder) :])):
                yield path, found[1]
        for target in project.get("bin", ()):
            usual = [f"src/bin/{target['name']}{end}" for end in (".rs", "/main.rs")]
            is_main = not any(folder + path in self.texts for path in usual)
            if path := target.get("path", "src/main.rs" * is_main):
                yield posixpath.normpath(folder + path), target["name"]

    @cached_property
    def _libraries(self) -> dict[str, str]:
        found = {}
        for folder, project in self._packages.items():
            with suppress(*_MALFORMED):
                library = project["package"] | project.get("lib", {})
                path = posixpath.normpath(folder + library.get("path", "src/lib.rs"))
                found[library["name"].replace("-", "_")] = path
        return found

    def _used(self, path: str) -> set[str]:
        code = self.code[path]
        modules = re.findall(r"\bmod\s+(\w+)", code)
        places = [f"{f}{m}{e}" for m in modules for f in ("", f"{stem(path)}/") for e in _ENDS]
        places += re.findall(r'"([^"\n]{1,200}\.rs)"', self.uncommented[path])
        libraries = (self._libraries[name] for name in self._libraries.keys() & words_in(code))
        return self.texts.keys() & {*(beside(path, place) for place in places), *libraries}
