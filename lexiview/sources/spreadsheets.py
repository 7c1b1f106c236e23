"""The cells of a CSV, TSV, xlsx or JSON table, from its header row on."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from lexiview.errors import LexiViewError
from lexiview.limits import MAX_CELL, MAX_FILE_BYTES, check_limit
from lexiview.sources.files import read_bytes
from lexiview.sources.keywords import unguard
from lexiview.sources.names import file_name, suffix_of
from lexiview.sources.records import RECORD_SUFFIXES, record_rows
from lexiview.sources.source import Source

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_DELIMITERS = ",\t;|"
_MAX_TITLE_ROWS = 30

# Python's own limit is below a cell of run lengths, and can only be set for the whole process.
csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))

Row = tuple[int, list[str]]
"""A line number from 1, and the trimmed cells up to the last that is not empty."""


@dataclass(frozen=True)
class Spreadsheet:
    rows: Iterator[Row]
    """The first is the one that was accepted as the start."""
    delimiter: str
    start: int
    """Which of the tests accepted it."""
    data: bytes
    """The whole text of a CSV or TSV file."""

    def count_values(self, column: int, heading: str) -> int:
        """How many different cells a column of `data` has."""
        lines = io.TextIOWrapper(io.BytesIO(self.data), "utf-8", newline="")
        with suppress(csv.Error):  # `rows` will say where
            rows = csv.reader(lines, delimiter=self.delimiter)
            return len({cells[column] for cells in rows if len(cells) > column} - {heading, ""})
        return 0


def read_sheet(
    source: Source, file: str, *starts: Callable[[list[str]], bool]
) -> Spreadsheet | None:
    """Read on from the first early row that one of `starts` accepts, trying them in turn.

    That row also settles the delimiter, or the worksheet: counting delimiters would not,
    because keywords are joined by the same marks.
    """
    parsings: Iterable[tuple[str, Iterator[Row]]]
    data = b""
    if suffix_of(file) in WORKBOOK_SUFFIXES:
        parsings = _worksheets(source, file)
    elif suffix_of(file) in RECORD_SUFFIXES:
        parsings = [("", record_rows(source, file))]
    else:
        data = source.data(file).rstrip(b"\x1a")
        marks = [mark for mark in _DELIMITERS if mark.encode() in data]
        parsings = [(delimiter, _parse(data, delimiter, file)) for delimiter in marks]
    beginnings, errors = [], []
    for delimiter, cells in parsings:
        rows, early = _trimmed(cells, file), list[Row]()
        try:
            early.extend(islice(rows, _MAX_TITLE_ROWS))
        except LexiViewError as error:  # under the wrong delimiter, any file may have one
            errors.append(error)
            rows = _raising(error)
        beginnings.append((delimiter, early, rows))
    for number, accepts in enumerate(starts):
        found = [
            (early[n][0] if delimiter else 0, delimiter, chain(early[n:], rest))
            for delimiter, early, rest in beginnings
            for n in range(len(early))
            if accepts(early[n][1])
        ]
        if found:
            _, delimiter, table = min(found, key=lambda start: start[0])
            return Spreadsheet(
                source.counted(table, f"Reading {file_name(file)}"), delimiter, number, data
            )
    if errors and len(errors) == len(beginnings):
        raise errors[0]
    return None


def _raising(error: Exception) -> Iterator[Row]:
    yield from ()
    raise error


def _trimmed(rows: Iterable[Row], file: str) -> Iterator[Row]:
    for line, cells in rows:
        whole = "".join(cells)
        if len(whole) > MAX_CELL:
            check_limit(
                f"{file}, line {line}", max(map(len, cells)), MAX_CELL, "characters in a cell"
            )
        cells = list(map(str.strip, map(unguard, cells) if "'" in whole else cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def _parse(data: bytes, delimiter: str, file: str) -> Iterator[Row]:
    lines: Iterable[str] = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    if b'" ' in data:
        # Hand-aligned files pad after a closing quote, which a strict reader would refuse.
        padding = re.compile(rf'"(?<=[^"]") +(?=[{delimiter}\r\n]|\Z)')
        lines = (padding.sub('"', text) for text in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" not in str(error):
            raise LexiViewError(
                f"{file}, line {line}: a quotation mark is out of place or never closed ({error})."
            ) from error
        hint = " Is a quotation mark never closed?" if reader.line_num > line else ""
        raise LexiViewError(
            f"{file}, line {line}: a cell is over the limit of {MAX_CELL:,} characters.{hint}"
        ) from error


def _worksheets(source: Source, file: str) -> Iterator[tuple[str, Iterator[Row]]]:
    import openpyxl

    source.used.add(file)
    data = io.BytesIO(read_bytes(file))
    try:
        with zipfile.ZipFile(data) as archive:
            size = sum(
                part.file_size for part in archive.infolist() if part.filename[-4:] == ".xml"
            )
        check_limit(file, size, MAX_FILE_BYTES, "bytes, unpacked,")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise LexiViewError(f"{file}: this is not a readable xlsx file ({error}).") from error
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
