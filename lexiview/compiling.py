"""Compiling kernels with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])


def njit(**options: Any) -> Callable[[F], F]:
    """Numba's own, but where no folder can hold its cache, each process compiles afresh."""

    def compiled(function: F) -> F:
        try:
            return cast(F, numba.njit(**options)(function))
        except RuntimeError:
            return cast(F, numba.njit(**{**options, "cache": False})(function))

    return compiled


@intrinsic  # type: ignore[untyped-decorator]
def compare_and_swap(_: Any, array: Any, expected: Any, new: Any) -> Any:
    """In a kernel, as one atomic step: array[0] becomes `new` if it is `expected`.

    Gives what it was. All that a thread wrote before is seen by one that then sees `new`.
    """

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = context.make_array(array)(context, builder, arguments[0]).data
        return builder.extract_value(builder.cmpxchg(first, *arguments[1:], "seq_cst"), 0)

    return array.dtype(array, array.dtype, array.dtype), generate
