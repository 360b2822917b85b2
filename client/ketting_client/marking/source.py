"""A student's Python files, cut into statements that can each fail by themselves.

Nothing is run here. A function with a syntax error becomes one that raises it, and the student's
own examples are left out.
"""

import __future__

import ast
import json
import re
import textwrap
import warnings
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from types import CodeType
from typing import NamedTuple

from ketting.text import decode_text
from ketting_client.entries.files import Files
from ketting_client.entries.python_source import examine
from ketting_client.entries.sources import is_library

#: For `compile`, so that a type annotation can't fail.
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag

_PYTHON, _MAYBE_PYTHON = (".py", ".pyw", ".ipynb", ".py.txt"), (".txt", "")
# A syntax tree takes a hundred times the memory of its text.
_MAX_CHARACTERS = 2**19
_MAX_SLOW_ERRORS, _MAX_JOINED, _MAX_VERSIONS = 20, 200, 10
_UNCOMPILABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_IMPORTS = (ast.Import, ast.ImportFrom)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda, *_IMPORTS)
_TEST_NAME = re.compile(r"(?<![a-zA-Z])(?i:(unit|py|doc)?test)|Test")
_TESTS = re.compile(r"^\s*(def test|assert\b|(import|from) (unittest|pytest))", re.MULTILINE)
_GOES_ON = re.compile(r"[\s#)\]}]|$|(else|elif|except|finally)\b")
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
_HEADER = re.compile(r"^([ \t]*)(def|class) +([^\W\d]\w*)", re.MULTILINE)
# The indentation of a function, and of its body.
_FUNCTION = re.compile(r"^([ \t]*)def .*\n(?:[ \t]*(?:#.*)?\n)*([ \t]+)\S", re.MULTILINE)


class Statement(NamedTuple):
    line: int
    is_import: bool
    code: CodeType


class Program:
    """The files that may hold an answer to these parts, and those that they may import."""

    def __init__(self, files: Files, parts: Collection[str]) -> None:
        self._texts = _reachable(dict(_python_in(files)), parts)
        self.uses_numpy = any("numpy" in text for text in self._texts.values())
        #: The syntax errors, in words.
        self.errors: list[str] = []
        self.statements: dict[str, list[Statement]] = {}
        with warnings.catch_warnings(action="ignore"):
            for path, text in self._texts.items():
                self.statements[path] = list(_statements(path, self._sound(path, text), parts))

    @cached_property
    def outer_packages(self) -> list[str]:
        """The names that imports put before one of the files: folders that were around them."""
        own = {path.partition("/")[0].removesuffix(".py") for path in self._texts}
        found = set()
        for text in self._texts.values():
            for names in (each.split(".") for each in examine(text.encode()).imports):
                depth = next((at for at, name in enumerate(names) if name in own), 0)
                found |= {".".join(names[: at + 1]) for at in range(depth)}
        return sorted(found)

    def homes_of(self, part: str) -> list[str]:
        """List the likeliest files for a part. There are several if it comes in versions."""
        defines = re.compile(rf"^[ \t]*(def|class) +{part}\b|^{part} *=|\bas {part}\b", re.M)
        doubts = {
            path: (not defines.search(text), _is_test(path, text), not _is_python(path))
            for path, text in self._texts.items()
            if re.search(rf"\b{part}\b", text)
        }
        return [path for path in doubts if doubts[path] == min(doubts.values())][:_MAX_VERSIONS]

    def _sound(self, path: str, text: str) -> str:
        if not _error_in(text):
            return text
        errors: list[tuple[int, str]] = []
        mended = "".join(_mended(re.findall(r".*\n", f"{text}\n"), 1, "", errors))
        self.errors += [f"{path}, line {line}: SyntaxError: {cause}" for line, cause in errors]
        return "" if _error_in(mended) else mended


def _is_python(path: str) -> bool:
    return path.lower().endswith(_PYTHON)


def _is_test(path: str, text: str) -> bool:
    return bool(_TEST_NAME.search(path) and _TESTS.search(text))


def _python_in(files: Files) -> Iterator[tuple[str, str]]:
    """Yield the files that may be Python, those nearest the top first."""
    for path in sorted(files, key=lambda path: (path.count("/"), path)):
        suffix = PurePosixPath(path).suffix.lower()
        if suffix in (*_PYTHON, *_MAYBE_PYTHON) and not is_library(path):
            text = decode_text(files[path])
            text = _cells(text) if suffix == ".ipynb" else text
            if len(text) <= _MAX_CHARACTERS and (_is_python(path) or _HEADER.search(text)):
                yield path, text.replace("\0", "")


def _cells(notebook: str) -> str:
    try:
        cells = json.loads(notebook)["cells"]
        code = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        return "\n".join(map(textwrap.dedent, code))  # as Jupyter runs them
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


def _reachable(texts: dict[str, str], parts: Collection[str]) -> dict[str, str]:
    """Keep the files that name a part, and those whose own name comes up in a kept one."""
    kept = {path for path, text in texts.items() if any(part in text for part in parts)}
    pending = [*kept]
    while pending:
        words = {"__init__", *re.findall(r"\w+", texts[pending.pop()])}
        named = {path for path in texts.keys() - kept if PurePosixPath(path).stem in words}
        kept |= named
        pending += named
    return {path: text for path, text in texts.items() if path in kept}


def _error_in(text: str) -> tuple[int, str] | None:
    try:
        compile(text, "", "exec", LAZY_ANNOTATIONS, dont_inherit=True)
    except _UNCOMPILABLE as error:
        cause = re.sub(r" \(detected at.*| on line \d+", "", getattr(error, "msg", "too complex"))
        return getattr(error, "lineno", None) or 1, cause
    return None


def _mended(
    lines: Sequence[str], first: int, indent: str, errors: list[tuple[int, str]]
) -> Iterator[str]:
    """Yield a file's or a class's body without its broken blocks. No line changes its number."""
    above = f"class _:\n{indent}pass\n" if indent else ""
    blocks, at = _blocks(lines, indent), 0
    while at < len(blocks):
        most = _MAX_JOINED if len(errors) < _MAX_SLOW_ERRORS else 1
        count = _length_of_first(blocks[at : at + most], above)
        text, at = "".join(blocks[at : at + count]), at + count
        error = _error_in(above + text)
        if not error:
            yield text
        elif not indent and (body := _class_body(text)):
            header = text.removesuffix(body[0])
            start = first + header.count("\n")
            yield from (header, *_mended(re.findall(r".*\n", body[0]), start, body[1], errors))
        else:
            errors.append((first + error[0] - 1 - above.count("\n"), error[1]))
            yield _in_place_of(text, indent, *errors[-1], first)
        first += text.count("\n")


def _blocks(lines: Sequence[str], indent: str) -> list[str]:
    """Cut before each line that looks like the start of a statement at that depth."""
    blocks: list[list[str]] = [[]]
    has_code = False
    for line in lines:
        starts = line.startswith(indent) and not _GOES_ON.match(line, len(indent))
        starts = starts or _is_astray(line, blocks[-1], indent)
        if starts and has_code:
            blocks.append([])
        blocks[-1].append(line)
        has_code = not line.lstrip().startswith("@") if starts else has_code
    return ["".join(block) for block in blocks]


def _is_astray(line: str, block: Sequence[str], indent: str) -> bool:
    """Tell a function whose indentation puts it neither beside the one above, nor inside it."""
    if not (header := _HEADER.match(line)):
        return False
    above = _FUNCTION.search(text := "".join(block))
    is_function = above and above[1] == indent and not _HEADER.search(text, 0, above.start())
    return bool(above and is_function and not header[1].startswith(above[2]))


def _length_of_first(blocks: Sequence[str], above: str) -> int:
    """Count the blocks of the first statement, which a long string or list may have cut up."""
    for count in range(1, len(blocks) + 1):
        if not (error := _error_in(above + "".join(blocks[:count]))):
            return count
        if not _UNFINISHED.search(error[1]):
            break
    return 1


def _class_body(text: str) -> tuple[str, str] | None:
    """Give the body of a class whose first line is sound, and its indentation."""
    found = re.search(r"^class .*\n((?:[ \t]*(?:#.*)?\n)*([ \t]+)\S[\s\S]*)", text, re.MULTILINE)
    is_sound = found and not _error_in(f"{text[: found.start(1)]} pass")
    return (found[1], found[2]) if found and is_sound else None


def _in_place_of(text: str, indent: str, line: int, cause: str, first: int) -> str:
    header = _HEADER.search(text)
    stub = "pass"
    if header and (header[1] == indent or not header.start()):
        stub = f"def {header[3]}(*_, **__): raise SyntaxError({cause!r})"
    lines = ["\n"] * text.count("\n")
    lines[min(line - first, len(lines) - 1)] = f"{indent}{'pass' if _error_in(stub) else stub}\n"
    return "".join(lines)


def _statements(path: str, text: str, parts: Collection[str]) -> Iterator[Statement]:
    try:
        for node in _worth_running(ast.parse(text).body, parts):
            code = compile(ast.Module([node], []), path, "exec", LAZY_ANNOTATIONS, True)
            yield Statement(node.lineno, isinstance(node, _IMPORTS), code)
    except _UNCOMPILABLE:  # as a tree, a very long expression is too deep
        return


def _worth_running(body: Sequence[ast.stmt], parts: Collection[str]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([name]), node) for name in node.names)
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            # The student's own runs had these imports.
            yield from (each for each in node.body if isinstance(each, _IMPORTS))
            yield from _worth_running(node.orelse, parts)
        elif not _is_example(node, parts):
            yield node


def _is_example(statement: ast.stmt, parts: Collection[str]) -> bool:
    nodes = list(ast.walk(statement))
    called = (node.func for node in nodes if isinstance(node, ast.Call))
    calls_a_part = any(isinstance(each, ast.Name) and each.id in parts for each in called)
    return calls_a_part and not any(isinstance(node, _DEFINITIONS) for node in nodes)
