"""Single instructions and C functions that Numba has no name for."""

import sys
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils

from ketting_client.ai.native.vectors import intrinsic

_LONG = ir.IntType(64)
_helpers: Any = cgutils  # It has no annotations.


@intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    """The number of the lowest bit that is set."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], _helpers.false_bit)

    return types.int64(types.int64), code


@intrinsic
def bit_count(_: Any, mask: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), code


@intrinsic
def copy_bytes(_: Any, target: Any, source: Any, count: Any) -> Any:
    """Copy the start of one record to another."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _helpers.raw_memcpy(builder, *args, itemsize=1)

    return types.void(target, source, types.int64), code


@intrinsic
def monotonic_ns(_: Any) -> Any:
    """`time.monotonic_ns()`, by way of the C function behind it, which needs no GIL."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def call(name: str, result: Any, *values: Any) -> Any:
            kind = ir.FunctionType(result, [value.type for value in values])
            return builder.call(_helpers.get_or_insert_function(builder.module, kind, name), values)

        if sys.version_info < (3, 13):
            return call("_PyTime_GetMonotonicClock", _LONG)
        now = _helpers.alloca_once(builder, _LONG)
        call("PyTime_MonotonicRaw", ir.IntType(32), now)
        return builder.load(now)

    return types.int64(), code


@intrinsic
def word(_: Any, array: Any, start: Any) -> Any:
    """The eight bytes from `start` on, as one integer."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), _LONG.as_pointer())
        return builder.load(address, align=1)

    return types.int64(array, types.int64), code
