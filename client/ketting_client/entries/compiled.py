"""The programs in C, C++, Java, Rust and Go that an entry holds, and how each is compiled."""

import os
import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress

from ketting.text import decode_text
from ketting_client.entries.files import Files
from ketting_client.entries.recipe import Found, Recipe
from ketting_client.entries.sources import code_of, in_utf8, matching, named, stem, texts_of

_C, _CPP, _HEADERS = (".c",), (".cpp", ".cc", ".cxx", ".c++"), (".h", ".hpp")
_JAVA, _RUST, _GO = (".java",), (".rs",), (".go",)
SUFFIXES = (*_C, *_CPP, *_JAVA, *_RUST, *_GO)

_PROGRAM = "./ketting-bot"
_MAX_CARGO_BYTES = 16 * 1024
_JAVA_MAIN = r"\bvoid\s+main\s*\("
_JAVA_TOKEN = re.compile(
    rf"[{{}}]|\bpublic\b|\b(?:class|enum|interface|record)\s+(\w+)|{_JAVA_MAIN}"
)
# With these, Java's heap grows only when it has to, so that garbage doesn't count as memory used.
_JAVA_OPTIONS = ("-XX:+UseSerialGC", "-Xms48m", "-Xmn32m", "-XX:-UsePerfData")


def programs(files: Files) -> Found:
    for language in (_c_family, _java, _rust, _go):
        yield from language(files)


def _c_family(files: Files) -> Found:
    texts, headers = texts_of(files, (*_C, *_CPP)), texts_of(files, _HEADERS)
    mended = in_utf8(texts | headers)
    includes = re.findall(r'#\s*include\s*"([^"\n]+)"', "\n".join((texts | headers).values()))
    included = {posixpath.basename(path) for path in includes}
    searched = sorted({f"-I./{posixpath.dirname(path)}" for path in headers})
    mains = matching(texts, r"\bmain\s*\([^;{}()]*\)[\s\w>-]*\{")
    apart = [path for path in texts if posixpath.basename(path) not in included]
    for main, parts in _with_parts(mains, apart):
        is_cpp = any(path.lower().endswith(_CPP) for path in parts)
        language, compiler = ("C++", "g++") if is_cpp else ("C", "gcc")
        build = (
            *(compiler, "-O2", *["-std=gnu++20"] * is_cpp, "-pthread", *searched, "-o", _PROGRAM),
            *("-x", language.lower(), *(f"./{path}" for path in parts), "-lm"),
        )
        yield main, Recipe(language, "exec", (_PROGRAM,), (build,), (compiler,), mended)


def _java(files: Files) -> Found:
    texts = texts_of(files, _JAVA)
    classes = ("-cp", os.pathsep.join(["ketting-classes", ".", *named(files, (".jar",))]))
    untested = [path for path, text in texts.items() if "import org.junit" not in text]
    for main, parts in _with_parts(matching(texts, _JAVA_MAIN), untested):
        # A course site renames files after their authors, and Java insists on the class's name.
        sources = {
            f"ketting-sources/{number}/{_class_with('public', path, texts)}.java": texts[path]
            for number, path in enumerate(parts)
        }
        package = re.search(r"\bpackage\s+([\w.]+)", code_of(texts[main]))
        name = (f"{package[1]}." if package else "") + _class_with("void", main, texts)
        build = ("javac", "-encoding", "UTF-8", *classes, "-d", "ketting-classes", *sources)
        run = ("java", *_JAVA_OPTIONS, *classes, name)
        yield main, Recipe("Java", "exec", run, (build,), ("javac", "java"), in_utf8(sources))


def _class_with(word: str, path: str, texts: dict[str, str]) -> str:
    """Name the outer class that is `public`, or has the `void` main; else the file's name."""
    depth, name, is_marked = 0, "", False
    for token in _JAVA_TOKEN.finditer(code_of(texts[path])):
        depth += (token[0] == "{") - (token[0] == "}")
        if token[1] and not depth:
            name = token[1]
            if is_marked:
                return name[:200]
        elif token[0].startswith(word):
            if word == "void" and name:
                return name
            is_marked = not depth
    return stem(path)


def _with_parts(mains: list[str], sources: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """Yield each outermost program with its sources: all but those in another's folder."""
    depth = min((path.count("/") for path in mains), default=0)
    others = tuple(f"{posixpath.dirname(path)}/" for path in mains if path.count("/") > depth)
    parts = [path for path in sources if path not in mains and not path.startswith(others)]
    outermost = [path for path in mains if path.count("/") == depth]
    for main in outermost:
        # Where there are two, neither is going to be built.
        yield main, [main, *parts] if len(outermost) == 1 else [main]


def _rust(files: Files) -> Found:
    texts = texts_of(files, _RUST)
    mended = in_utf8(texts)
    projects = [path for path in files if posixpath.basename(path) == "Cargo.toml"]
    for project in projects:
        # Installing and cleaning up leaves only the program, which is copied for every game.
        install = ("cargo", "install", "--offline", "--path", ".", "--root", "ketting-cargo")
        run = (f"./ketting-cargo/bin/{_cargo_program(files[project])}",)
        steps, folder = (install, ("cargo", "clean")), posixpath.dirname(project)
        yield project, Recipe("Rust", "exec", run, steps, ("cargo",), mended, folder)
    for main in [] if projects else matching(texts, r"\bfn\s+main\s*\("):
        options = ("-O", "--edition", "2021", "--crate-name", "bot", "-C", "strip=debuginfo")
        build = ("rustc", *options, "-o", _PROGRAM, f"./{main}")
        yield main, Recipe("Rust", "exec", (_PROGRAM,), (build,), ("rustc",), mended)


def _cargo_program(manifest: bytes) -> str:
    """Read the program's name from Cargo.toml. Where that fails, Cargo is going to say why."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        project = tomllib.loads(decode_text(manifest[:_MAX_CARGO_BYTES]))
        return str(project.get("bin", [project.get("package")])[0]["name"])
    return "unknown"


def _go(files: Files) -> Found:
    texts = {path: text for path, text in texts_of(files, _GO).items() if "_test.go" not in path}
    mended = in_utf8(texts)
    for main in matching(texts, r"\bfunc\s+main\s*\("):
        folder = posixpath.dirname(main)
        parts = [f"./{path}" for path in texts if posixpath.dirname(path) == folder]
        build = ("go", "build", "-o", _PROGRAM, *parts)
        yield main, Recipe("Go", "exec", (_PROGRAM,), (build,), ("go",), mended)
