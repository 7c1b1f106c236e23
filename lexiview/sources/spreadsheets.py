"""The cells of a CSV, TSV or xlsx file, from its header row on."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from lexiview.errors import LexiViewError
from lexiview.progress import Progress
from lexiview.sources.counting import counted
from lexiview.sources.files import read_text
from lexiview.sources.keywords import unguard

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_DELIMITERS = ",\t;|"
_MAX_TITLE_ROWS = 30

Row = tuple[int, list[str]]
"""A line number from 1, and the trimmed cells up to the last that is not empty."""


@dataclass(frozen=True)
class Spreadsheet:
    rows: Iterator[Row]
    """The first is the one that `starts_table` accepted."""
    delimiter: str


def read_sheet(
    path: Path, starts_table: Callable[[list[str]], bool], progress: Progress
) -> Spreadsheet | None:
    """Read on from the first row that `starts_table` accepts; None if no early row is such.

    That row also settles the delimiter, or the worksheet: counting delimiters would not,
    because keywords are joined by the same marks.
    """
    workbook = path.suffix.lower() in WORKBOOK_SUFFIXES
    found = []
    for delimiter, source in _worksheets(path) if workbook else _parsings(path):
        rows = _trimmed(source)
        try:
            first = next((r for r in islice(rows, _MAX_TITLE_ROWS) if starts_table(r[1])), None)
        except LexiViewError:
            continue
        if first:
            found.append((first, rows, delimiter))
    if not found:
        return None
    first, rest, delimiter = found[0] if workbook else min(found, key=lambda f: f[0][0])

    def rows_from_first() -> Iterator[Row]:
        yield first
        yield from counted(rest, progress, f"Reading {path.name}")

    return Spreadsheet(rows_from_first(), delimiter)


def _trimmed(rows: Iterable[Row]) -> Iterator[Row]:
    for line, cells in rows:
        cells = [unguard(cell).strip() if "'" in cell else cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def _parsings(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    text = read_text(path).rstrip("\x1a")

    def parse(delimiter: str) -> Iterator[Row]:
        # Hand-aligned files pad after a closing quote, which a strict reader would refuse.
        tidy = re.sub(rf'(?<=[^"]") +(?=[{delimiter}\r\n]|\Z)', "", text) if '" ' in text else text
        lines = io.StringIO(tidy, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise LexiViewError(
                f"{path}, line {line}: a quotation mark is out of place or never closed ({error})."
            ) from error

    return ((delimiter, parse(delimiter)) for delimiter in _DELIMITERS)


def _worksheets(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(
                io.BytesIO(path.read_bytes()), read_only=True, data_only=True
            )
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise LexiViewError(f"{path}: this is not a readable xlsx file ({error}).") from error
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs state too small a size
        rows = enumerate(sheet.iter_rows(values_only=True), 1)
        yield "", ((line, [_as_text(value) for value in values]) for line, values in rows)


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
