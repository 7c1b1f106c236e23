"""Spreading per-photo work over this machine's cores, or over a Dask cluster."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from lexiview.errors import LexiViewError, missing_extra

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


def core_count() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers(cluster: str | None = None, most: int | None = None) -> Iterator[Workers]:
    """A thread for each core, up to `most`, or the Dask scheduler at the address `cluster`."""
    from threadpoolctl import threadpool_limits

    with ExitStack() as stack:
        if cluster is None:
            count = min(core_count(), most or core_count())
            stack.enter_context(threadpool_limits(1))
            yield Workers(stack.enter_context(ThreadPoolExecutor(count, "photo")), count)
        else:
            client = stack.enter_context(_dask_client(cluster))
            yield Workers(client.get_executor(pure=False), max(sum(client.nthreads().values()), 1))


def _dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("Running on a cluster", "cluster") from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexiViewError(f"{address}: no Dask scheduler answers there ({error}).") from error
