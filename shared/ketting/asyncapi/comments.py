"""What the source says of a class and of its fields."""

import inspect
import re
from functools import cache
from importlib import import_module

_CLASS = re.compile(r"^class (\w+).*\n((?:(?: .*)?\n)*)", re.MULTILINE)
_FIELD = re.compile(r"^((?: {4}#: .*\n)*) {4}(\w+)(?::| =) (.*)", re.MULTILINE)
_FOR_A_TOOL = ("noqa", "type:")


def summary(kind: type) -> str:
    """Return the class's own docstring without its examples, and with a line for a paragraph."""
    text = inspect.cleandoc(kind.__doc__ or "").partition(">>>")[0].strip()
    return re.sub(r"(?<!\n)\n(?!\n)", " ", text)


def remarks(kind: type) -> dict[str, str]:
    """Return the comment behind each field, or in `#:` lines above it; inherited ones too."""
    ours = (base for base in reversed(kind.__mro__) if base.__module__.startswith("ketting."))
    found = (_remarks_in(base.__module__).get(base.__name__, {}) for base in ours)
    return {field: remark for each in found for field, remark in each.items()}


@cache
def _remarks_in(module: str) -> dict[str, dict[str, str]]:
    source = inspect.getsource(import_module(module))
    return {
        name: {
            field: remark
            for above, field, rest in _FIELD.findall(body)
            if (remark := _remark(above, rest))
        }
        for name, body in _CLASS.findall(source)
    }


def _remark(above: str, rest_of_line: str) -> str:
    behind = (each for each in rest_of_line.split("  # ")[1:] if not each.startswith(_FOR_A_TOOL))
    text = " ".join([*re.findall("#: (.*)", above), *behind])
    return text and f"{text[0].upper()}{text[1:].removesuffix('.')}."
