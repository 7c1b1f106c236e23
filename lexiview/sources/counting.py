"""Progress through a long run of rows or files."""

import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

from lexiview.progress import Progress

T = TypeVar("T")
_INTERVAL = 0.1


def counted(items: Iterable[T], progress: Progress, stage: str) -> Iterator[T]:
    """Yield `items`, reporting at the first and then ten times a second."""
    total = len(items) if isinstance(items, Sized) else 0
    due = 0.0
    for done, item in enumerate(items):
        if (now := time.monotonic()) >= due:
            progress(stage, done, total)
            due = now + _INTERVAL
        yield item
