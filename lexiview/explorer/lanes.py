"""Worker threads. Work runs on the lane's thread; everything else runs on the owner's."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from lexiview.errors import Cancelled
from lexiview.progress import Progress

T = TypeVar("T")

Post = Callable[[Callable[[], None]], None]
"""Has a function called on the owner's thread, soon and in order. Any thread may call it."""

_SECONDS_BETWEEN_REPORTS = 0.1
_SECONDS_TO_PAINT = 0.03
_MOST_WAITING = 256


@dataclass(eq=False)
class _Job:
    slot: Hashable
    key: Hashable
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    cancelled: bool = False


class Lane:
    """Runs jobs one at a time, the newest first. A job replaces the one waiting in its slot."""

    def __init__(
        self, name: str, post: Post, report: Progress | None = None, after: "Lane | None" = None
    ) -> None:
        """Jobs pause, whenever they report progress, until `after` has no work and its last
        result has been painted.
        """
        self._post, self._report, self._after = post, report, after
        self._waiting: dict[Hashable, _Job] = {}
        # Jobs that have started, until their results are delivered.
        self._started: list[_Job] = []
        self._changed = threading.Condition()
        self._quiet_at = 0.0
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name=f"lexiview-{name}", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        with self._changed:
            return bool(self._waiting or self._started)

    def submit(
        self,
        slot: Hashable,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None],
        key: Hashable = None,
    ) -> None:
        """A job that has started goes on, and stands for this one if it has the same `key`."""
        with self._changed:
            self._waiting.pop(slot, None)
            if key is not None and any(j.key == key and not j.cancelled for j in self._started):
                return
            self._waiting[slot] = _Job(slot, key, work, done, failed)
            if len(self._waiting) > _MOST_WAITING:
                del self._waiting[next(iter(self._waiting))]
            self._quiet_at = math.inf
            self._changed.notify()

    def cancel(self, slot: Hashable = None, keep: Hashable = None) -> None:
        """Drop a slot's jobs, or all jobs, bar one whose key is `keep`. They deliver nothing."""
        with self._changed:
            for job in [*self._waiting.values(), *self._started]:
                if slot in (None, job.slot) and (keep is None or job.key != keep):
                    job.cancelled = True
            self._waiting = {s: job for s, job in self._waiting.items() if not job.cancelled}

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self.cancel()
            self._changed.notify()

    def join(self, seconds: float) -> bool:
        """Whether the thread has ended, after waiting for it at most this long."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self) -> None:
        while job := self._next():
            try:
                outcome = partial(job.done, job.work(self._progress_of(job)))
            except Cancelled:
                job.cancelled = True
                outcome = partial(job.done, None)
            except Exception as error:
                outcome = partial(job.failed, error)
            self._post(partial(self._deliver, job, outcome))
            del job, outcome

    def _next(self) -> _Job | None:
        with self._changed:
            while self._stopped or not self._waiting:
                self._quiet_at = time.monotonic() + _SECONDS_TO_PAINT
                if self._stopped:
                    return None
                self._changed.wait()
            self._started.append(self._waiting.popitem()[1])
            return self._started[-1]

    def _deliver(self, job: _Job, outcome: Callable[[], None]) -> None:
        with self._changed:
            self._started.remove(job)
        if not job.cancelled:
            outcome()

    def _progress_of(self, job: _Job) -> Progress:
        reported = time.monotonic()

        def show(stage: str, done: int, total: int) -> None:
            if self._report and not job.cancelled:
                self._report(stage, done, total)

        def progress(stage: str, done: int, total: int) -> None:
            nonlocal reported
            while self._after and not job.cancelled and time.monotonic() < self._after._quiet_at:
                time.sleep(_SECONDS_TO_PAINT / 4)
            if job.cancelled:
                raise Cancelled
            if self._report and time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                self._post(partial(show, stage, done, total))

        return progress
