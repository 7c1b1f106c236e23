"""Spreading work over this machine's cores, or over a Dask cluster."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, TypeVar

from lexiview.errors import LexiViewError, missing_extra

S = TypeVar("S")
T = TypeVar("T")


@dataclass(frozen=True)
class Workers:
    executor: Executor
    count: int

    def run(
        self, function: Callable[..., T], tasks: Iterable[tuple[Any, ...]], tick: Callable[[], None]
    ) -> Iterator[tuple[int, T]]:
        """Yields (the task's place, its result) as tasks end, with only a few under way at once.

        `tick` is called at least five times a second, and may raise to stop.
        """
        waiting = enumerate(tasks)
        running: dict[Future[T], int] = {}
        try:
            while True:
                for place, task in islice(waiting, 4 * self.count - len(running)):
                    running[self.executor.submit(function, *task)] = place
                if not running:
                    return
                tick()
                for future in wait(running, 0.2, FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        finally:
            for future in running:
                future.cancel()

    def map(self, function: Callable[[S], T], items: Iterable[S]) -> Iterator[T]:
        """The results in order, with only a few under way at once."""
        running: deque[Future[T]] = deque()
        try:
            for item in items:
                running.append(self.executor.submit(function, item))
                if len(running) > 2 * self.count:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


@lru_cache(maxsize=1)
def _libraries(modules: int) -> Any:
    """Looking for them can stall the window, and only a new module can have loaded another."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class _SerialAlgebra:
    """Holds BLAS to one thread while any pool is open. Pools need not close in order."""

    def __init__(self) -> None:
        self._lock, self._pools, self._limits = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._pools:
                self._limits.enter_context(_libraries(len(sys.modules)).limit(limits=1))
            self._pools += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._pools -= 1
            if not self._pools:
                self._limits.close()


_serial_algebra = _SerialAlgebra()


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers(cluster: str | None = None, most: int | None = None) -> Iterator[Workers]:
    """A thread for each core, up to `most`, or the Dask scheduler at the address `cluster`."""
    with ExitStack() as stack:
        if cluster is None:
            count = min(core_count(), most or core_count())
            stack.enter_context(_serial_algebra)
            yield Workers(stack.enter_context(ThreadPoolExecutor(count, "photo")), count)
        else:
            client = stack.enter_context(_dask_client(cluster))
            yield Workers(client.get_executor(pure=False), max(sum(client.nthreads().values()), 1))


def in_parallel(function: Callable[[S], T], items: Iterable[S], count: int) -> Iterator[T]:
    """`map` over `count` items, on every core unless there is only one item."""
    if count < 2:
        yield from map(function, items)
    else:
        with workers() as pool:
            yield from pool.map(function, items)


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("Running on a cluster", "cluster") from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexiViewError(f"{address}: no Dask scheduler answers there ({error}).") from error
