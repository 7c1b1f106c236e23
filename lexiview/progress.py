"""How long work reports progress, and how it is cancelled."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called as `progress(stage, done, total)` between chunks of work; a total of 0 means unknown.

It may raise `Cancelled`, so callers must leave nothing half written when it does.
"""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing and never cancel."""
