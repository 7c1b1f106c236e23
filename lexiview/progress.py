"""How long work reports progress, and how it is cancelled."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called as `progress(stage, done, total)` between chunks of work; a total of 0 means unknown.

It may raise `Cancelled`, so callers must leave nothing half written when it does.
"""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing and never cancel."""


class Costly(str):
    """A stage whose name gives its cost, and so is to be shown before its work begins."""


def duration(seconds: float) -> str:
    """Rounded as an estimate deserves."""
    if seconds < 90:
        return f"{max(5 * round(seconds / 5), 5)} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"
