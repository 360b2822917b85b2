"""Finds the one program in an entry, and the recipe for its language."""

import posixpath
import re
from dataclasses import replace

from ketting.errors import InvalidInput
from ketting.text import quoted
from ketting_client.entries import compiled, manifest, python_source
from ketting_client.entries.files import Files
from ketting_client.entries.recipe import PYTHON, Found, Recipe
from ketting_client.entries.sources import in_utf8, is_library, named, stem, texts_of

_PYTHON, _JAVASCRIPT = (".py",), (".js", ".mjs", ".cjs")
SUFFIXES = (*_PYTHON, *_JAVASCRIPT, *compiled.SUFFIXES)

_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_TEST = re.compile(r"(^|/)(tests?/|test_)|[._](test|spec)\.\w+$")


def recipe_for(files: Files) -> Recipe:
    """Work out an entry's recipe. Raises `InvalidInput` without a manifest or one program."""
    found = (
        dict(_manifests(files))
        or dict([*_python(files), *_javascript(files), *compiled.programs(files)])
        or dict(_executables(files))
    )
    if not found:
        raise InvalidInput(_why_no_program(files))
    # What lies deeper than the program is an old version, a test or a tool.
    depth = min(path.count("/") for path in found)
    main, *others = sorted(path for path in found if path.count("/") == depth)
    if others:
        names = " and ".join(quoted(path, 200) for path in (main, *others[:4]))
        raise InvalidInput(
            f"it holds {1 + len(others)} programs, {names}: "
            f"hand in one, or say in a {manifest.NAME} which to run"
        )
    return replace(found[main], mended=_scripts(files) | found[main].mended)


def _manifests(files: Files) -> Found:
    for path, content in files.items():
        folder, name = posixpath.split(path)
        # Notepad adds .txt, and Windows then hides it.
        if name.lower().removesuffix(".txt") == manifest.NAME and not is_library(path):
            yield path, replace(manifest.read(content), folder=folder)


def _python(files: Files) -> Found:
    sources = {path: python_source.examine(files[path]) for path in _without_tests(files, _PYTHON)}
    mains = [path for path, source in sources.items() if source.is_bot or source.reads_input]
    if sources and not mains and named(files, _PYTHON) == named(files, SUFFIXES):
        mains = [path for path, source in sources.items() if source.is_program] or [*sources]
    imported = {name for path in mains for name in sources[path].imports - {stem(path)}}
    for path in [path for path in mains if stem(path) not in imported] or mains:
        if sources[path].is_program:
            check = (PYTHON, "-m", "py_compile", f"./{path}")
            yield path, Recipe("Python", "exec", (PYTHON, f"./{path}"), (check,))
        else:
            yield path, Recipe("Python", "file", (f"./{path}",))


def _javascript(files: Files) -> Found:
    texts = texts_of(files, _JAVASCRIPT)
    imports = r"""\b(?:require|from|import)[\s(]*["'](\.[^"'\n]*)["']"""
    paths = _without_tests(files, _JAVASCRIPT)
    imported = {stem(other) for path in paths for other in re.findall(imports, texts[path])}
    mains = [path for path in paths if stem(path) not in imported] or paths
    reading = [path for path in mains if re.search(r"stdin|readFileSync\(\s*0", texts[path])]
    mended = in_utf8(texts)
    for path in reading or mains:
        run, check = ("node", f"./{path}"), ("node", "--check", f"./{path}")
        yield path, Recipe("JavaScript", "exec", run, (check,), ("node",), mended)


def _without_tests(files: Files, suffixes: tuple[str, ...]) -> list[str]:
    """List the sources but tests, which import the program and would pass for the main file."""
    paths = named(files, suffixes)
    return [path for path in paths if not _TEST.search(path)] or paths


def _executables(files: Files) -> Found:
    """Yield binaries and scripts: the last resort, as beside sources they are only a build."""
    for path, content in files.items():
        if content.startswith((b"#!", b"\x7fELF")):
            yield path, Recipe("executable", "exec", (f"./{path}",))


def _why_no_program(files: Files) -> str:
    if archives := named(files, (*_OTHER_ARCHIVES, ".zip")):
        names = " and ".join(quoted(path, 200) for path in archives[:5])
        return f"it holds {names}, but an entry is a source file, a folder or one zip"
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
