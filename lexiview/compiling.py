"""Compiling kernels with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

from lexiview.arrays import Ints

F = TypeVar("F", bound=Callable[..., Any])


def njit(**options: Any) -> Callable[[F], F]:
    """Numba's own, but where no folder can hold its cache, each process compiles afresh."""

    def compiled(function: F) -> F:
        try:
            return cast(F, numba.njit(**options)(function))
        except RuntimeError:
            return cast(F, numba.njit(**{**options, "cache": False})(function))

    return compiled


def _compare_and_swap(_: Any, array: Any, expected: Any, new: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = context.make_array(array)(context, builder, arguments[0]).data
        return builder.extract_value(builder.cmpxchg(first, *arguments[1:], "seq_cst"), 0)

    return array.dtype(array, array.dtype, array.dtype), generate


compare_and_swap = cast(Callable[[Ints, int, int], int], intrinsic(_compare_and_swap))
"""In a kernel, as one atomic step: array[0] becomes `new` if it is `expected`.

Gives what it was. All that a thread wrote before is seen by one that then sees `new`.
"""
