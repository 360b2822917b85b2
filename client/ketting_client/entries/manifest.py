"""`ketting.toml`, in which an entry says how it is built and run."""

import posixpath
import re
import tomllib
from typing import Literal, NamedTuple

from ketting.errors import InvalidInput
from ketting.text import decode_text, printable, quoted
from ketting_client.entries.recipe import Recipe

NAME = "ketting.toml"

_KEYS = ("build", "run", "kind", "main")
_MAX_BYTES = 16 * 1024
# A build that needs one of these fails through no fault of its author where it is missing.
_COMPILER = (
    r"(gcc|g\+\+|cc|c\+\+|clang|clang\+\+|make|cmake|javac|java|kotlinc|node|npm|rustc|cargo|go"
    r"|ghc|fpc|dotnet|mcs|mono|ocamlopt|zig|ruby|perl|php|lua|julia|pypy3?)"
)
_COMMAND = re.compile(rf"(?:^|&&|[;\n])[ \t]*+(?:\w++=\S*+ ++|exec ++)*+{_COMPILER}(?=\s|$)")
_NOT_FOUND = re.compile(rf": {_COMPILER}: (No such file|([Cc]ommand )?not found)")


class Manifest(NamedTuple):
    """Without a `run` line there is no `recipe`, which is then found as for any entry."""

    kind: Literal["exec", "pipe"] = "exec"
    main: str | None = None
    recipe: Recipe | None = None


def is_one(path: str) -> bool:
    # Notepad adds .txt, and Windows then hides it.
    return posixpath.basename(path).lower().removesuffix(".txt") == NAME


def read(content: bytes) -> Manifest:
    try:
        return _manifest(_values(content))
    except InvalidInput as error:
        raise InvalidInput(f"{NAME}: {error}") from None


def compilers_not_found(log: str) -> list[str]:
    """List the compilers that a build's output reports as missing."""
    return [found[1] for found in _NOT_FOUND.finditer(log)]


def _values(content: bytes) -> dict[str, object]:
    if len(content) > _MAX_BYTES:
        raise InvalidInput(f"it takes more than {_MAX_BYTES // 1024} KB")
    text = decode_text(content).replace("\u00a0", " ")  # as pasted from a web page
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        advice = 'straight quotes (")' if re.search("[“”‘’„]", text) else 'lines like run = "./bot"'
        raise InvalidInput(f"{printable(str(error)[:200])}; write {advice}") from None


def _manifest(values: dict[str, object]) -> Manifest:
    texts = {}
    for key, value in values.items():
        if key not in _KEYS:
            raise InvalidInput(f"it has {quoted(key)}, but takes only build, run, kind and main")
        if not isinstance(value, str) or "\0" in value:
            raise InvalidInput(f"{key} has to be one text in quotes")
        texts[key] = value.strip()
    build, run, main = texts.get("build", ""), texts.get("run"), texts.get("main")
    if not run and (build or not (main or "kind" in texts)):
        raise InvalidInput('it needs a line such as run = "./bot"')
    if run and main:
        raise InvalidInput("it takes run or main, not both")
    if (written := texts.get("kind", "exec").lower()) not in ("exec", "pipe"):
        raise InvalidInput(f'kind is "exec" or "pipe", not {quoted(written)}')
    kind: Literal["exec", "pipe"] = "pipe" if written == "pipe" else "exec"
    if not run:
        return Manifest(kind, main and posixpath.normpath(main.replace("\\", "/")))
    tools = tuple(dict.fromkeys([*_tools(build), *_tools(run)]))
    return Manifest(kind, recipe=Recipe("manifest", kind, run, (build,) * bool(build), tools))


def _tools(line: str) -> list[str]:
    """List the compilers that a line runs, unless it may have another way."""
    return [] if re.search(r"\|\||\bif\b", line) else _COMMAND.findall(line)
