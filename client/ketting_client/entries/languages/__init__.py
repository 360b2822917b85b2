"""Finds the one program in an entry, and the recipe for its language."""

import posixpath
import re
from contextlib import suppress
from dataclasses import replace

from ketting.errors import InvalidInput
from ketting.text import quoted
from ketting_client.entries import manifest
from ketting_client.entries.files import Files, within
from ketting_client.entries.languages.c_family import CFamily
from ketting_client.entries.languages.choice import Choice, Program, choose, listed
from ketting_client.entries.languages.go import Go
from ketting_client.entries.languages.java import Java
from ketting_client.entries.languages.javascript import JavaScript
from ketting_client.entries.languages.language import Language
from ketting_client.entries.languages.python import Python
from ketting_client.entries.languages.rust import Rust
from ketting_client.entries.manifest import Manifest
from ketting_client.entries.recipe import Recipe
from ketting_client.entries.sources import folders_above, is_library, named, signs_of_aside

_LANGUAGES = (Python, JavaScript, CFamily, Java, Rust, Go)
SUFFIXES = tuple(suffix for language in _LANGUAGES for suffix in language.suffixes)

_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")
# Of each language, only so many main files are looked into, from the outermost.
_MAX_PROGRAMS = 100
_FILE_NAME = re.compile(r"""["'](?:\./)?([\w /-]{1,100}\.\w{1,9})["']""")


def recipe_for(files: Files) -> Recipe:
    """Work out an entry's recipe. Raises `InvalidInput` without a manifest or one program."""
    manifests = [path for path in files if manifest.is_one(path) and not is_library(path)]
    if not manifests:
        recipe = _found(files, Manifest())
    else:
        path = _outermost(manifests)
        told, folder = manifest.read(files[path]), posixpath.dirname(path)
        recipe = told.recipe or _found(within(files, folder), told)
        outside = [each for each in named(files, SUFFIXES) if not each.startswith(f"{folder}/")]
        if folder and outside:
            line = f"followed {listed([path])}, and left out {listed(outside)}: outside its folder"
            recipe = replace(recipe, account=(line, *recipe.account))
        recipe = replace(
            recipe,
            mended={posixpath.join(folder, each): text for each, text in recipe.mended.items()},
            folder=posixpath.join(folder, recipe.folder).rstrip("/"),
        )
    return replace(recipe, mended=_scripts(files) | recipe.mended)


def own_sources(files: Files) -> list[str]:
    """List the sources that the program is made of, or all of them if that can't be told."""
    with suppress(InvalidInput):
        if programs := _programs([language(files) for language in _LANGUAGES]):
            return choose(programs).program.sources
    return named(files, SUFFIXES)


def _found(files: Files, told: Manifest) -> Recipe:
    languages: list[Language] = [language(files) for language in _LANGUAGES]
    programs = [_named(languages, told.main)] if told.main else _programs(languages)
    recipe = _recipe_of(choose(programs), files) if programs else _executable(files)
    # A file with `choose` lives for a game as it is.
    return replace(recipe, kind=told.kind) if recipe.kind == "exec" else recipe


def _named(languages: list[Language], main: str) -> Program:
    for language in languages:
        if main in language.texts:
            return Program(language, main, language.sources(main))
    raise InvalidInput(
        f"{manifest.NAME}: main is {quoted(main, 200)}, which is no source file here"
    )


def _programs(languages: list[Language]) -> list[Program]:
    """List them all, but beside compiled sources no script that reads no position."""
    has_compiled = any(language.texts and not language.is_scripted for language in languages)
    programs = [
        Program(language, main, language.sources(main))
        for language in languages
        for main in sorted(language.mains, key=_outer_first)[:_MAX_PROGRAMS]
    ]
    return [p for p in programs if not (has_compiled and p.language.is_scripted) or p.may_play]


def _outer_first(path: str) -> tuple[int, int]:
    return signs_of_aside(path), path.count("/")


def _outermost(paths: list[str]) -> str:
    first = min(map(_outer_first, paths))
    path, *others = sorted(path for path in paths if _outer_first(path) == first)
    if others:
        raise InvalidInput(
            f"it holds {1 + len(others)} programs, {listed([path, *others])}: keep one"
        )
    return path


def _recipe_of(choice: Choice, files: Files) -> Recipe:
    language, main, sources = choice.program
    recipe, account = language.recipe(main, sources), [*choice.account(named(files, SUFFIXES))]
    data = _data_elsewhere(choice.program, recipe.folder)
    if data:
        account.append(f"copied {listed([*data.values()])} to the working folder")
    copies = {wanted: files[path] for wanted, path in data.items()}
    return replace(recipe, mended=copies | recipe.mended, account=tuple(account))


def _data_elsewhere(program: Program, folder: str) -> dict[str, str]:
    """Find the files that a program names as if it were run from a folder nearer to it."""
    language, main, sources = program
    files, found = language.files, {}
    folders = {above for path in files for above in folders_above(path)}
    for name in {n for p in sources for n in _FILE_NAME.findall(language.uncommented.get(p, ""))}:
        wanted = posixpath.join(folder, name)
        path = next((f + name for f in folders_above(main) if f + name in files), None)
        is_free = f"{wanted}/" not in folders and not any(
            above[:-1] in files for above in folders_above(f"{wanted}/")
        )
        if path and is_free and not name.lower().endswith(SUFFIXES):
            found[wanted] = path
    return dict(sorted(found.items()))


def _executable(files: Files) -> Recipe:
    """Take a binary or a script: the last resort, as beside sources it is only a build."""
    paths = [path for path in named(files, ("",)) if files[path].startswith((b"#!", b"\x7fELF"))]
    if not paths:
        raise InvalidInput(_why_no_program(files))
    path = _outermost(paths)
    others = sorted({*paths, *named(files, SUFFIXES)} - {path})
    account = (f"took {listed([path])} as the program, and not {listed(others)}",) * bool(others)
    return Recipe("executable", "exec", (f"./{path}",), account=account)


def _why_no_program(files: Files) -> str:
    if archives := named(files, (*_OTHER_ARCHIVES, ".zip")):
        return f"it holds {listed(archives)}, but an entry is a source file, a folder or one zip"
    if sources := named(files, SUFFIXES):
        return f"it has no main function, in {quoted(sources[0], 200)} or elsewhere"
    return (
        f"it holds {quoted(min(files), 200)}, but no program in Python, C, C++, Java, JavaScript, "
        f"Rust or Go, and no {manifest.NAME}"
    )


def _scripts(files: Files) -> Files:
    """Give scripts and makefiles Unix line ends, without which `#!` and make go wrong."""
    return {
        path: content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        for path, content in files.items()
        if content.startswith(b"#!") or path.lower().endswith((".sh", "makefile"))
    }
