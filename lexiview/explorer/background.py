"""Results that are computed in the background the first time a view asks for them."""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from lexiview.explorer.lanes import Lane
from lexiview.progress import Progress, silent

T = TypeVar("T")


class Cache:
    """Keeps the most recently used values that fit a budget of bytes, and always the last two."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._items: dict[Hashable, tuple[Any, int]] = {}
        self._size = 0
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._items

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._items:
                return None
            self._items[key] = self._items.pop(key)
            return self._items[key][0]

    def put(self, key: Hashable, value: Any, size: int) -> None:
        with self._lock:
            self._size += size - self._items.pop(key, (None, 0))[1]
            self._items[key] = value, size
            while self._size > self.budget and len(self._items) > 2:
                self._size -= self._items.pop(next(iter(self._items)))[1]


class BackgroundCache:
    def __init__(
        self,
        lane: Lane,
        budget: int,
        arrived: Callable[[], None],
        failed: Callable[[Exception], None],
    ) -> None:
        self.lane = lane
        self._cache = Cache(budget)
        self._arrived, self._failed = arrived, failed

    def get(
        self,
        slot: Hashable,
        key: Hashable,
        work: Callable[[Progress], T],
        size: int = 2**18,
        at_once: bool = False,
    ) -> T | None:
        """The result for `key`, or None until it is ready. A slot works only on its latest key.

        `size` is about how many bytes the result takes. `at_once` is for work too quick to defer.
        """
        if at_once and key not in self._cache:
            self._cache.put(key, work(silent), size)
        if key not in self._cache:
            self.lane.cancel(slot, keep=key)
            self.lane.submit(
                slot, work, partial(self._keep, key, size), partial(self._fail, key), key
            )
        result: T | None = self._cache.get(key)
        return result

    def clear(self) -> None:
        self.lane.cancel()
        self._cache = Cache(self._cache.budget)

    def _keep(self, key: Hashable, size: int, result: object) -> None:
        self._cache.put(key, result, size)
        self._arrived()

    def _fail(self, key: Hashable, error: Exception) -> None:
        # Remembered as None, so that the next redraw does not fail all over again.
        self._cache.put(key, None, 0)
        self._failed(error)
