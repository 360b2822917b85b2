"""Decorators that turn a function into machine code."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np

from ketting_client.ai.native.cache import CodeCache

F = TypeVar("F", bound=Callable[..., Any])

# Compiled code allocates nothing, so it can do without reference counts, which halve its speed.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_njit: Any = numba.njit

# Numba compiles a function anew for each type of integer that it is given, and for each constant.
# This cast prevents that.
int64: Callable[[Any], int] = np.int64  # type: ignore[assignment]


def entry(function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    dispatcher = _njit(function, nogil=True, **_OPTIONS)
    dispatcher._cache = CodeCache(function)
    result: F = dispatcher
    return result


def compiled(function: F) -> F:
    """Compile a function that only compiled code may call."""
    result: F = _njit(function, no_cpython_wrapper=True, **_OPTIONS)
    return result


def inlined(function: F) -> F:
    """Like `compiled`, for a function that is too small to be worth a call."""
    result: F = _njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return result
