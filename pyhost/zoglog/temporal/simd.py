"""Eight floats handled as one value inside a kernel.

numba vectorises only long inner loops, and keeps their sums in memory. A step of a Markov model
is a short loop whose sums should stay in registers, so the kernels spell out the vectors. LLVM
lowers them to whatever the processor has. Nothing here checks bounds: arrays are two-dimensional,
C-ordered, and whole lanes wide.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from zoglog.jit import kernel
from zoglog.temporal.arrays import LANES, Floats

__all__ = [
    "add",
    "any_between",
    "larger",
    "load",
    "mix",
    "mul",
    "smaller",
    "splat",
    "store",
    "top",
    "total",
]

Index = int | np.int64
"""numba compiles a callee again for a literal, so kernels pass constants as ``np.int64``."""

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_FUSE = ("contract",)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="zoglog.lanes")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = _Lanes()


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, args[0])
    item = cgutils.get_item_pointer(context, builder, kind, array, args[1:3])
    return builder.bitcast(item, _VECTOR.as_pointer())


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), LANES), order)
    return builder.shuffle_vector(vector, vector, mask)


def _splat(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.Constant(_VECTOR, None), number, ir.IntType(32)(0))
    return _shuffle(builder, first, [0] * LANES)


def _add(builder: Any, left: Any, right: Any) -> Any:
    return builder.fadd(left, right, flags=_FUSE)


def _mul(builder: Any, left: Any, right: Any) -> Any:
    return builder.fmul(left, right, flags=_FUSE)


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _smaller(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", left, right), left, right)


def _load(_: Any, array: Any, row: Any, column: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=8)

    return _lanes(array, types.intp, types.intp), build


def _store(_: Any, array: Any, row: Any, column: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[3], _address(context, builder, signature, args), align=8)

    return types.void(array, types.intp, types.intp, _lanes), build


def _repeat(_: Any, number: Any) -> Any:
    return _lanes(types.float64), lambda _c, builder, _s, args: _splat(builder, args[0])


def _any_between(_: Any, value: Any, low: Any, high: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        above = builder.fcmp_ordered(">", args[0], _splat(builder, args[1]))
        below = builder.fcmp_ordered("<", args[0], _splat(builder, args[2]))
        bits = builder.bitcast(builder.and_(above, below), ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(_lanes, types.float64, types.float64), build


def _lane_by_lane(operation: Callable[..., Any]) -> Any:
    def define(_: Any, left: Any, right: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda _c, builder, _s, args: operation(builder, *args)

    return intrinsic(define)


def _across_lanes(operation: Callable[..., Any]) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = args[0]
        for level in range(LANES.bit_length() - 1):
            partners = _shuffle(builder, value, [lane ^ (1 << level) for lane in range(LANES)])
            value = operation(builder, value, partners)
        return builder.extract_element(value, ir.IntType(32)(0))

    def define(_: Any, value: Any) -> Any:
        return types.float64(_lanes), build

    return intrinsic(define)


load = intrinsic(_load)
store = intrinsic(_store)
splat = intrinsic(_repeat)
any_between = intrinsic(_any_between)
add = _lane_by_lane(_add)
mul = _lane_by_lane(_mul)
larger = _lane_by_lane(_larger)
smaller = _lane_by_lane(_smaller)
total = _across_lanes(_add)
top = _across_lanes(_larger)


@kernel(forceinline=True)
def mix(weights: Floats, row: Index, size: Index, matrix: Floats, out: Floats, to: Index) -> None:
    """Set ``out[to]`` to ``weights[row, :size] @ matrix[:size]``."""
    width = matrix.shape[1]
    j = 0
    while j + 4 * LANES <= width:
        a = b = c = d = splat(0.0)
        for i in range(size):
            weight = splat(weights[row, i])
            a = add(a, mul(weight, load(matrix, i, j)))
            b = add(b, mul(weight, load(matrix, i, j + LANES)))
            c = add(c, mul(weight, load(matrix, i, j + 2 * LANES)))
            d = add(d, mul(weight, load(matrix, i, j + 3 * LANES)))
        store(out, to, j, a)
        store(out, to, j + LANES, b)
        store(out, to, j + 2 * LANES, c)
        store(out, to, j + 3 * LANES, d)
        j += 4 * LANES
    while j < width:
        a = splat(0.0)
        for i in range(size):
            a = add(a, mul(splat(weights[row, i]), load(matrix, i, j)))
        store(out, to, j, a)
        j += LANES
