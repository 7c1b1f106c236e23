"""Keeping computed values, for any thread."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class cached_property(Generic[T]):
    """Without Python 3.11's lock.

    That lock is shared by all instances of a class, so one worker's long computation would stall
    the window. Two threads may now both compute a value; ours are pure, so either result will do.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value: T = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return value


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
