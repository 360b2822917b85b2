"""SIMD vectors as values in compiled code. LLVM maps them to whatever the processor has.

Numba vectorises a loop only when it can prove that arrays don't overlap, which here it can't.
Floats are added in a fixed order and never fused, so every machine gets the same result.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types

LANES = 32
"""The numbers in a row."""
BLOCK = 64
"""The bytes in a block: one for each bit of a mask."""

# Numba's extension interface has no annotations.
_numba: Any = extending
_Code = Callable[..., Any]
_Typed = tuple[Any, _Code]
_INDEX = ir.IntType(32)


class Vector(Protocol):
    """Operators work lane by lane. A number on the right stands for itself in every lane."""

    def __add__(self, other: "Vector | float") -> "Vector": ...
    def __sub__(self, other: "Vector | float") -> "Vector": ...
    def __mul__(self, other: "Vector | float") -> "Vector": ...
    def __and__(self, other: "Vector | int") -> "Vector": ...
    def __or__(self, other: "Vector | int") -> "Vector": ...
    def __xor__(self, other: "Vector | int") -> "Vector": ...


class _VectorType(types.Type):
    def __init__(self, lane: Any, count: int) -> None:
        self.lane, self.count = lane, count
        super().__init__(f"Vector({lane}, {count})")


@_numba.register_model(_VectorType)
class _VectorModel(_numba.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, models: Any, vector: _VectorType) -> None:
        lane = models.lookup(vector.lane).get_value_type()
        super().__init__(models, vector, ir.VectorType(lane, vector.count))


def intrinsic(define: Callable[..., _Typed]) -> _Code:
    """Make a function from one that gives its signature and the LLVM code for a call."""
    function: _Code = _numba.intrinsic(define)
    return function


@intrinsic
def row(_: Any, table: Any, index: Any) -> _Typed:
    """Row `index` of a table whose last dimension is `LANES`."""
    vector = _VectorType(table.dtype, LANES)
    return vector(table, types.int64), _loader(vector, step=LANES)


@intrinsic
def block(_: Any, array: Any, start: Any) -> _Typed:
    """The `BLOCK` bytes from `start` on."""
    vector = _VectorType(types.uint8, BLOCK)
    return vector(array, types.int64), _loader(vector, step=1)


@intrinsic
def set_row(_: Any, table: Any, index: Any, vector: Any) -> _Typed:
    assert vector.lane == table.dtype
    return types.void(table, types.int64, vector), _storer(vector, step=LANES)


@intrinsic
def set_block(_: Any, array: Any, start: Any, vector: Any) -> _Typed:
    return types.void(array, types.int64, vector), _storer(vector, step=1)


@intrinsic
def widened(_: Any, vector: Any) -> _Typed:
    """The same integers, in 32 bits."""
    return _conversion(vector, types.int32, "sext")


@intrinsic
def floats(_: Any, vector: Any) -> _Typed:
    """The same integers, as floats."""
    return _conversion(vector, types.float32, "sitofp")


@intrinsic
def where_positive(_: Any, test: Any, vector: Any) -> _Typed:
    """The vector's lanes where `test` is above zero, and zero elsewhere."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compare = builder.fcmp_ordered if test.lane == types.float32 else builder.icmp_signed
        return builder.select(compare(">", args[0], _zeros(args[0])), args[1], _zeros(args[1]))

    return vector(test, vector), code


@intrinsic
def where(_: Any, mask: Any, chosen: Any, other: Any) -> _Typed:
    """The bytes of `chosen` for the bits that are set in a mask, and those of `other` elsewhere."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(args[0], ir.VectorType(ir.IntType(1), BLOCK))
        return builder.select(bits, _spread(context, builder, args[1], chosen, other), args[2])

    return other(types.int64, chosen, other), code


@intrinsic
def larger(_: Any, vector: Any, other: Any) -> _Typed:
    """The larger byte in each lane."""
    return _extreme(vector, other, ">")


@intrinsic
def smaller(_: Any, vector: Any, other: Any) -> _Typed:
    return _extreme(vector, other, "<")


@intrinsic
def total(_: Any, vector: Any) -> _Typed:
    """The sum of a vector of floats."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value, count = args[0], vector.count
        while count := count // 2:
            halves = (_pick(builder, value, range(start, start + count)) for start in (0, count))
            value = builder.fadd(*halves)
        return builder.extract_element(value, _INDEX(0))

    return types.float32(vector), code


@intrinsic
def zero_mask(_: Any, vector: Any) -> _Typed:
    """An integer with a bit set for each byte of a block that is zero."""

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        zeros = builder.icmp_unsigned("==", args[0], _zeros(args[0]))
        mask = builder.bitcast(zeros, ir.IntType(BLOCK))
        # An empty instruction hides where the mask came from. Otherwise LLVM turns arithmetic
        # on masks back into vectors of single bits, and moves those about one by one.
        unchanged = ir.FunctionType(mask.type, [mask.type])
        return builder.asm(unchanged, "", "=r,0", [mask], side_effect=False)

    return types.int64(vector), code


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: Any, step: int) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    start = builder.gep(data, [builder.mul(args[1], args[1].type(step))])
    return builder.bitcast(start, context.get_value_type(vector).as_pointer())


def _loader(vector: _VectorType, step: int) -> _Code:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature, args, vector, step)
        return builder.load(address, align=1)

    return code


def _storer(vector: _VectorType, step: int) -> _Code:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args, vector, step), align=1)

    return code


def _conversion(vector: _VectorType, lane: Any, instruction: str) -> _Typed:
    result = _VectorType(lane, vector.count)

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(args[0], context.get_value_type(result))

    return result(vector), code


def _extreme(vector: _VectorType, other: Any, comparison: str) -> _Typed:
    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = args[0], _spread(context, builder, args[1], other, vector)
        return builder.select(builder.icmp_unsigned(comparison, left, right), left, right)

    return vector(vector, other), code


def _spread(context: Any, builder: Any, value: Any, kind: Any, vector: _VectorType) -> Any:
    """A number in every lane of a vector. A vector stays as it is."""
    if kind == vector:
        return value
    number = context.cast(builder, value, kind, vector.lane)
    first = builder.insert_element(context.get_value_type(vector)(None), number, _INDEX(0))
    return _pick(builder, first, [0] * vector.count)


def _zeros(like: Any) -> Any:
    return like.type(None)


def _pick(builder: Any, vector: Any, lanes: Any) -> Any:
    order = ir.Constant(ir.VectorType(_INDEX, len(lanes)), list(lanes))
    return builder.shuffle_vector(vector, vector, order)


def _define(function: _Code, on_integers: str, on_floats: str = "") -> None:
    def result_type(left: Any, right: Any) -> Any:
        fits = isinstance(left, _VectorType) and (right == left or isinstance(right, types.Number))
        return left if fits else None

    def code(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (vector, other), (left, right) = signature.args, args
        right = _spread(context, builder, right, other, vector)
        instruction = on_floats if vector.lane == types.float32 else on_integers
        return getattr(builder, instruction)(left, right)

    _numba.type_callable(function)(lambda _: result_type)
    for right in (_VectorType, types.Number):
        _numba.lower_builtin(function, _VectorType, right)(code)


for _function in (operator.add, operator.iadd):
    _define(_function, "add", "fadd")
_define(operator.sub, "sub", "fsub")
_define(operator.mul, "mul", "fmul")
_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
