"""Compiling kernels with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def njit(**options: Any) -> Callable[[F], F]:
    """Numba's own, but where no folder can hold its cache, each process compiles afresh."""

    def compiled(function: F) -> F:
        try:
            return cast(F, numba.njit(**options)(function))
        except RuntimeError:
            return cast(F, numba.njit(**{**options, "cache": False})(function))

    return compiled
