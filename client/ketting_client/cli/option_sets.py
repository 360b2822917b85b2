"""Sets of options, so that commands which share options declare them once.

A set is a dataclass whose fields are options, or further sets. A command takes it as one
parameter, and `--help` lists its options in that place. A new field reaches every such command.
"""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter
from typing import Any


def with_option_sets(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each set's options as parameters, and hand the command the sets."""

    @wraps(command)
    def expanded(**values: Any) -> None:
        _call(command, values)

    options = list(_options(command))
    expanded.__signature__ = inspect.Signature(options)  # type: ignore[attr-defined]
    expanded.__annotations__ = {option.name: option.annotation for option in options}
    return expanded


def given_options(options: object) -> dict[str, Any]:
    """Collect the options that have a value, those of nested sets too."""
    found: dict[str, Any] = {}
    for name, value in vars(options).items():
        if is_dataclass(value):
            found |= given_options(value)
        elif value not in (None, []):
            found[name] = value
    return found


def _options(owner: Callable[..., object]) -> Iterator[Parameter]:
    for parameter in inspect.signature(owner).parameters.values():
        if _is_set(parameter):
            yield from _options(parameter.annotation)
        else:
            yield parameter.replace(kind=Parameter.KEYWORD_ONLY)


def _call(owner: Callable[..., object], values: dict[str, Any]) -> object:
    arguments = {
        name: _call(parameter.annotation, values) if _is_set(parameter) else values[name]
        for name, parameter in inspect.signature(owner).parameters.items()
    }
    return owner(**arguments)


def _is_set(parameter: Parameter) -> bool:
    return is_dataclass(parameter.annotation)
