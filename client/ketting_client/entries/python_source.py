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
_READS_INPUT = re.compile(r"\b(stdin|fileinput)\b|\binput\(\)|\b(open|read)\(0\b")
_IMPORT = re.compile(r"^[ \t]*(?:from|import) +([^#\n]+)", re.MULTILINE)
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
    reads_input: bool
    #: The names in its import statements.
    imports: set[str]


def examine(content: bytes) -> PythonSource:
    text = decode_text(content)
    reads_input = bool(_READS_INPUT.search(text))
    imports = set(re.findall(r"\w+", " ".join(_IMPORT.findall(text))))
    if (module := _parsed(text)) is None:
        is_bot = bool(_DEFINITION.search(text))
        return PythonSource(is_bot, reads_input and not is_bot, reads_input, imports)
    nodes = list(_at_the_top(module))
    defined = {name for node in nodes for name in _defined_by(node)}
    defined |= {name for n in ast.walk(module) if isinstance(n, ast.Global) for name in n.names}
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    is_bot = bool(defined & _FUNCTIONS)
    may_be_bot = is_bot or (not reads_input and bool((defined | used) & _UNFORESEEABLE))
    acts = any(isinstance(node, ast.Call) for node in nodes)
    return PythonSource(is_bot, acts and not may_be_bot, reads_input, imports)


def _parsed(text: str) -> ast.Module | None:
    if len(text) > _MAX_PARSED_BYTES:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _at_the_top(module: ast.Module) -> Iterator[ast.AST]:
    pending: list[ast.AST] = [module]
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
