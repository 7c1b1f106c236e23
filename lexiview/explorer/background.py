"""Results that are computed in the background the first time a view asks for them."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from lexiview.caching import Cache
from lexiview.explorer.lanes import Lane
from lexiview.progress import Progress, silent

T = TypeVar("T")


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
        meanwhile: bool = False,
    ) -> T | None:
        """The result for `key`, or None until it is ready. A slot works only on its latest key.

        `size` is about how many bytes the result takes. `at_once` is for work too quick to defer.
        With `meanwhile`, the slot's last result stands in until then.
        """
        if at_once and key not in self._cache:
            self._cache.put(key, work(silent), size)
        if key not in self._cache:
            self.lane.cancel(slot, keep=key)
            self.lane.submit(
                slot, work, partial(self._keep, key, size), partial(self._fail, key), key
            )
        elif meanwhile:
            self._cache.put(("last", slot), key, 200)
        if meanwhile and key not in self._cache:
            key = self._cache.get(("last", slot))
        result: T | None = self._cache.get(key)
        return result

    def peek(self, key: Hashable) -> Any:
        return self._cache.get(key)

    def put(self, key: Hashable, result: object, size: int) -> None:
        self._cache.put(key, result, size)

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
