"""What a Python file is for, as far as its text tells without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from ketting.text import decode_text
from ketting_client.games import GAMES

_FUNCTIONS = {game.bot_function for game in GAMES.values()}
_DEFINITION = re.compile(rf"^def ({'|'.join(_FUNCTIONS)})\b", re.MULTILINE)
# A referee has to do with the input too, but with that of a process which it starts.
READS_INPUT = re.compile(
    r"(?:\bsys\.|(?<![.\w]))_{0,2}stdin(?:__)?\b(?! *=[^=])|\.stdin\.(read|buffer)|\bfileinput\b"
    r"""|\binput\((""|'')?\)|\((input),|\b(open|read|fdopen)\(0\b"""
)
_COMMENT_OR_TEXT = re.compile(
    r"#.*|(\"{3}|'{3})[\s\S]*?(?:\1|\Z)|([\"'])(?:\\.|(?!\2)[^\\\n])*+\2?"
)
_IMPORT = re.compile(r"^(?:from|import) +([\w.]+)", re.MULTILINE)
_OFFERED = {"time_ms", "bank_ms"}
# These may define anything.
_UNFORESEEABLE = {"*", "exec", "globals", "setattr", "vars"}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# A syntax tree takes a hundred times the memory of its text.
_MAX_PARSED_BYTES = 2**19


class PythonSource(NamedTuple):
    #: It defines `choose` or `solve`.
    is_bot: bool
    #: It does something when it is run, and is no bot.
    is_program: bool
    #: It calls something when it is run.
    acts: bool
    #: Its `choose` or `solve` is another file's.
    borrows: bool = False
    #: It has one of its own that can be called with just the game.
    can_be_asked: bool = False
    #: The dotted names that it imports, with a relative one's leading dots.
    imports: tuple[str, ...] = ()


def examine(content: bytes) -> PythonSource:
    text = decode_text(content)
    reads_input = bool(READS_INPUT.search(without_comments(text)))
    if (module := _parsed(text)) is None:
        is_bot = bool(_DEFINITION.search(text))
        imports = tuple(_IMPORT.findall(text))
        return PythonSource(is_bot, reads_input and not is_bot, True, False, is_bot, imports)
    nodes = list(_at_the_top(module))
    acts = any(isinstance(node, ast.Call) for node in nodes)
    # A program may well have a `solve()` or a `choose(board, seat)` of its own.
    own = [node for node in nodes if not (reads_input and acts and _cannot_be_asked(node))]
    defined = {name for node in own for name in _defined_by(node)}
    defined |= {name for n in ast.walk(module) if isinstance(n, ast.Global) for name in n.names}
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    borrows = any(_FUNCTIONS.intersection(_defined_by(n)) for n in own if isinstance(n, ast.alias))
    is_bot = bool(defined & _FUNCTIONS) and not (borrows and _tries_it_out(module))
    may_be_bot = is_bot or (not reads_input and bool((defined | used) & _UNFORESEEABLE))
    askable = (n for n in nodes if not (isinstance(n, ast.alias) or _cannot_be_asked(n)))
    can_be_asked = any(_FUNCTIONS.intersection(_defined_by(node)) for node in askable)
    imports = tuple(_imports(module))
    return PythonSource(is_bot, acts and not may_be_bot, acts, borrows, can_be_asked, imports)


def without_comments(text: str) -> str:
    """Blank out comments and docstrings."""
    return _COMMENT_OR_TEXT.sub(lambda found: found[0] if found[2] else " ", text)


def _cannot_be_asked(node: ast.AST) -> bool:
    """Tell a function that can't be called with just the game."""
    if not isinstance(node, ast.FunctionDef) or node.decorator_list or node.args.vararg:
        return False
    names = [argument.arg for argument in (*node.args.posonlyargs, *node.args.args)]
    return not names or not _OFFERED.issuperset(names[1 : len(names) - len(node.args.defaults)])


def _tries_it_out(module: ast.Module) -> bool:
    """Tell whether importing the file would call `choose` or `solve`, as in a trial game."""
    unguarded = (each for each in module.body if not isinstance(each, ast.If))
    calls = (n.func for each in unguarded for n in _at_the_top(each) if isinstance(n, ast.Call))
    return any(isinstance(called, ast.Name) and called.id in _FUNCTIONS for called in calls)


def _imports(module: ast.Module) -> Iterator[str]:
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = "." * node.level + (f"{node.module}." if node.module else "")
            yield from (start + alias.name for alias in node.names)


def _parsed(text: str) -> ast.Module | None:
    if len(text) > _MAX_PARSED_BYTES:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _at_the_top(start: ast.AST) -> Iterator[ast.AST]:
    pending: list[ast.AST] = [start]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _SCOPES):
            pending += ast.iter_child_nodes(node)


def _defined_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, _SCOPES):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
