"""Results on standard output; progress and warnings on standard error. No text is markup."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Column, Table

from lexiview.document.entries import Skipped
from lexiview.errors import AnotherSource, EarlierExport, WouldLoseCorrections
from lexiview.export.destination import Report
from lexiview.progress import Costly, Progress
from lexiview.render import text
from lexiview.render.charts import Sheet, shown

_SECONDS_BETWEEN_LINES = 5
_UNLIMITED = 10_000
"""A width at which no figure is cut short."""


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def tell_notes(notes: Sequence[str], skipped: Sequence[Skipped]) -> None:
    for note in notes:
        tell(note)
    for item in skipped:
        tell(f"Skipped {item.name}: {item.reason}")


def print_report(report: Report) -> None:
    for note in report.notes:
        tell(note)
    print(f"Wrote {report.contents} to {report.folder}")


def print_sheet(sheet: Sheet, format: str) -> None:
    if format != "text":
        writers = {"markdown": text.as_markdown, "csv": text.as_csv, "latex": text.as_latex}
        print(writers[format](sheet), end="")
        return
    columns = (
        Column(name, justify="right" if place else "left")
        for place, name in enumerate(sheet.header)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in sheet.rows:
        table.add_row(*map(shown, row))
    Console(width=_UNLIMITED, markup=False, emoji=False, highlight=False).print(table)
    print(f"\n{sheet.note}")


@contextmanager
def reporting() -> Iterator[Progress]:
    """Shows the progress of the work in the block: as a bar, or in a log as a line now and then."""
    try:
        with _bar() if sys.stderr.isatty() else nullcontext(_lines()) as progress:
            yield progress
    except (EarlierExport, AnotherSource) as error:
        raise type(error)(f"{error} Add --overwrite to replace it.") from error
    except WouldLoseCorrections as error:
        raise WouldLoseCorrections(f"{error} Add --discard-corrections to go ahead.") from error


@contextmanager
def _bar() -> Iterator[Progress]:
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )

    def progress(stage: str, done: int, total: int) -> None:
        if not display.tasks or display.tasks[0].description != stage:
            for task in display.task_ids:
                display.remove_task(task)
            display.add_task(stage, total=None, completed=done)
        display.update(display.task_ids[0], completed=done, total=total or None)

    with display:
        yield progress


def _lines() -> Progress:
    last = time.monotonic()

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES or (
            isinstance(stage, Costly) and not done
        ):
            last = time.monotonic()
            tell(f"{stage}: {done:,} of {total:,}" if total else stage)

    return progress
