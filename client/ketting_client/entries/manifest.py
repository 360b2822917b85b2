"""`ketting.toml`, in which an entry says how it is built and run."""

import re
import tomllib

from ketting.errors import InvalidInput
from ketting.text import decode_text, printable, quoted
from ketting_client.entries.recipe import Recipe

NAME = "ketting.toml"

_KEYS = ("build", "run", "kind")
_MAX_BYTES = 16 * 1024
# A build that needs one of these fails through no fault of its author where it is missing.
_COMPILER = (
    r"(gcc|g\+\+|cc|c\+\+|clang|clang\+\+|make|cmake|javac|java|kotlinc|node|npm|rustc|cargo|go"
    r"|ghc|fpc|dotnet|mcs|mono|ocamlopt|zig|ruby|perl|php|lua|julia|pypy3?)"
)
_STARTS_WITH_ONE = re.compile(rf"\s*{_COMPILER}(\s|$)")
_NOT_FOUND = re.compile(rf": {_COMPILER}: (No such file|([Cc]ommand )?not found)")


def read(content: bytes) -> Recipe:
    try:
        return _recipe(_values(content))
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


def _recipe(values: dict[str, object]) -> Recipe:
    texts = {}
    for key, value in values.items():
        if key not in _KEYS:
            raise InvalidInput(f"it has {quoted(key)}, but takes only build, run and kind")
        if not isinstance(value, str) or "\0" in value:
            raise InvalidInput(f"{key} has to be one text in quotes")
        texts[key] = value.strip()
    build, run = texts.get("build"), texts.get("run")
    if not run:
        raise InvalidInput('it needs a line such as run = "./bot"')
    if (kind := texts.get("kind", "exec").lower()) not in ("exec", "pipe"):
        raise InvalidInput(f'kind is "exec" or "pipe", not {quoted(kind)}')
    return Recipe(
        language="manifest",
        kind="pipe" if kind == "pipe" else "exec",
        run=run,
        build=(build,) if build else (),
        tools=tuple(
            found[1] for line in (build, run) if (found := _STARTS_WITH_ONE.match(line or ""))
        ),
    )
